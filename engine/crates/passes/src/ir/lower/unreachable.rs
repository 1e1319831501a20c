//! Blocks that nothing leads to. The translator would leave them empty.

use gisel_mir::text::Parsed;

use super::{Context, Draft};

pub fn remove(draft: &mut Draft, _: &Context) -> Parsed<()> {
    let scope = draft.scope;
    if scope.order.len() == scope.blocks.len() {
        return Ok(());
    }
    let mut is_gone = vec![true; scope.blocks.len()];
    scope.order.iter().for_each(|&block| is_gone[block] = false);
    // LLVM would put a constant for the address of such a block. Here it stays, and stays empty.
    let is_named =
        |block: usize| scope.file.takes_address_of(scope.name, &scope.blocks[block].name);
    if (0..is_gone.len()).any(|block| is_gone[block] && is_named(block)) {
        return Ok(());
    }
    for (index, block) in scope.blocks.iter().enumerate() {
        if is_gone[index] {
            let summary = format!("Nothing leads to the block %{}, so it is removed.", block.name);
            draft.record("unreachableblockelim", &block.instructions[0], summary);
            draft.remove_block(index);
            // Debug information may still name one of its values.
            let values = block.instructions.iter().filter(|it| !it.name.is_empty());
            values.for_each(|it| draft.substitute(it, "poison"));
        } else {
            draft.remove_edges(index, |source| is_gone[source]);
        }
    }
    Ok(())
}
