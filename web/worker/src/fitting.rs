//! Starts MIR at the pass that fits it.

use gisel::unstable::Session;
use gisel::{Pass, Request};
use gisel_aarch64::pipeline::declaration;
use gisel_mir::mir::Function;
use gisel_mir::text::Tidied;
use gisel_passes::pass::Property;

/// Takes out the passes that the named function, or else the first, is already past.
pub fn skip_passes(request: &mut Request, function: Option<&str>) -> Vec<Pass> {
    let Some(property) = input(request, function).and_then(|it| latest_property(&it)) else {
        return Vec::new();
    };
    let order = gisel_aarch64::pipeline::PASSES;
    let Some(last) = order.iter().position(|&it| declaration(it).sets.contains(&property)) else {
        return Vec::new();
    };
    // The CSE pass has no place in the order, and is for generic MIR with no banks.
    let is_past = |pass: &mut Pass| match pass {
        Pass::Cse => property != Property::Legalized,
        _ => order[..=last].contains(pass),
    };
    request.options.passes.extract_if(.., is_past).collect()
}

/// What is wrong with the text is said by the run that follows.
fn input(request: &Request, function: Option<&str>) -> Option<Function> {
    let source = Tidied::new(&request.input);
    if gisel_mir::text::llvm::is_ir(&source.text) {
        return None;
    }
    let mut options = request.options.clone();
    options.passes.clear();
    options.rule_switches.clear();
    let (bare, mut found) = (Request::new(&request.input, options), Vec::new());
    let session = Session::open(&bare, &source, &mut found)?;
    let index = session.names().iter().position(|name| Some(&**name) == function).unwrap_or(0);
    session.names().get(index)?;
    Some(session.run(index, false, &mut found)?.function)
}

/// A snippet has no header to say what it has been through, but its banks tell.
fn latest_property(function: &Function) -> Option<Property> {
    let typed =
        function.regs().filter(|&reg| function.def(reg).is_some() && function.ty(reg).is_some());
    let mut typed = typed.map(|reg| function.reg(reg)).peekable();
    let has_banks = typed.peek().is_some() && typed.all(|reg| reg.constraint.is_some());
    match function.properties {
        it if it.selected => Some(Property::Selected),
        it if it.reg_bank_selected || has_banks => Some(Property::RegBankSelected),
        it => it.legalized.then_some(Property::Legalized),
    }
}
