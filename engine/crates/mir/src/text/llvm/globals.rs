//! What passes want to know of a module's globals and metadata.

use std::ops::Range;
use std::sync::Arc;

use super::types::address_space;
use super::{FunctionItem, Outline, Type};
use crate::mir::{Attributes, DataLayout, Global, IrText, Linkage, Module, Name};
use crate::num::Int;
use crate::text::{Cursor, int_literal};

impl<'a> Outline<'a> {
    pub fn module(&self) -> Module {
        let mut module = self.module_without_bodies();
        for item in &self.functions {
            if let Some(global) = module.globals.get_mut(item.name).filter(|it| it.is_function) {
                global.ir_text = self.text_of(item);
            }
        }
        module
    }

    pub fn text_of(&self, item: &FunctionItem) -> Option<Arc<IrText>> {
        let (parameters, body) = (item.parameters.clone(), item.body.clone()?);
        Some(IrText::new(&self.text[parameters], &self.text[body]).into())
    }

    /// For a reader that gives each function [its text](Self::text_of) only while it needs it.
    pub fn module_without_bodies(&self) -> Module {
        let mut module = Module {
            triple: self.triple.map(Name::new),
            data_layout: DataLayout::parse(self.data_layout.unwrap_or_default()),
            ..Module::default()
        };
        let functions = self.functions.iter().map(|item| (item.name, self.function_global(item)));
        let variables = self.variables.iter().map(|(name, rest)| (*name, self.variable(rest)));
        module.globals.extend(functions.chain(variables).map(|(name, it)| (name.into(), it)));
        let flags = self.module_flags.split([',', '{', '}']).map(str::trim);
        module.flags.extend(flags.filter_map(|flag| integer_flag(self.node(flag)?)));
        for (&number, node) in &self.metadata {
            module.locations.add(number, node);
            module.integer_lists.extend(self.integer_list(node).map(|it| (number, it)));
        }
        if !module.locations.is_empty() {
            let bodies = self.functions.iter().filter_map(|item| item.body.clone());
            for mention in bodies.flat_map(|body| self.text[body].split('!').skip(1)) {
                let number = Cursor::free_form(mention, 0..mention.len()).number();
                number.into_iter().for_each(|number| module.locations.mention(number));
            }
        }
        module
    }

    fn function_global(&self, item: &FunctionItem) -> Global {
        let is_declaration = item.body.is_none();
        let mut global =
            Global { is_function: true, is_declaration, align: 4, ..Global::default() };
        let mut cursor = self.cursor(&item.prefix);
        while !cursor.is_done() && !Self::is_at_type(&cursor) {
            qualify(&mut global, cursor.peek_word());
            global.returned.has_attributes |= matches!(
                cursor.peek_word(),
                "zeroext"
                    | "signext"
                    | "inreg"
                    | "noundef"
                    | "range"
                    | "nofpclass"
                    | "align"
                    | "dereferenceable"
                    | "dereferenceable_or_null"
            );
            if cursor.skip_item().is_err() {
                break;
            }
        }
        if let Ok(ty) = self.parse_type(&mut cursor) {
            (global.returned.ty, global.returned.is_float) =
                (ty.ty(), matches!(ty, Type::Float(_)));
        }
        self.add_attributes(self.cursor(&item.attributes), true, &mut global.attributes);
        global.is_unnamed_addr = global.attributes.has("unnamed_addr");
        global
    }

    /// Reads words, `"key"="value"` pairs and `#N` groups, and skips everything else.
    pub fn add_attributes(&self, mut cursor: Cursor, expands_groups: bool, to: &mut Attributes) {
        cursor.eat(b'{');
        while !cursor.is_done() {
            if cursor.eat(b'#') {
                let group = cursor.number().ok().and_then(|it| self.attribute_groups.get(&it));
                if let Some(group) = group.filter(|_| expands_groups) {
                    self.add_attributes(self.cursor(group), false, to);
                }
            } else if cursor.peek() == b'"' || cursor.peek().is_ascii_alphabetic() {
                let Ok(key) = cursor.name() else { return };
                let value = match cursor.peek() {
                    b'=' if cursor.eat(b'=') => cursor.name().unwrap_or_default(),
                    b'(' => {
                        let start = cursor.offset();
                        _ = cursor.skip_item();
                        cursor.text_from(start)
                    }
                    _ => "",
                };
                to.0.push((key.trim_matches('"').into(), value.trim_matches('"').into()));
            } else if cursor.skip_item().is_err() {
                return;
            }
        }
    }

    fn variable(&self, definition: &Range<usize>) -> Global {
        let mut global = Global { align: 1, ..Global::default() };
        let (mut cursor, mut is_alias, mut may_change) = (self.cursor(definition), false, false);
        while !Self::is_at_type(&cursor) {
            is_alias |= cursor.peek_word() == "alias";
            may_change |= cursor.peek_word() == "externally_initialized";
            qualify(&mut global, cursor.peek_word());
            if cursor.peek_word() == "addrspace" {
                global.address_space = address_space(&mut cursor).unwrap_or(0);
            } else if cursor.skip_item().is_err() {
                return global;
            }
        }
        if let Some(ty) = self.parse_type(&mut cursor).ok().filter(Type::is_sized) {
            // A large variable defined here gets its preferred alignment.
            let is_large =
                ty.size() > 16 && !global.is_declaration && global.linkage != Linkage::Weak;
            global.align = ty.align().max(if is_large { 16 } else { 1 });
            global.size = Some(ty.size());
            global.starts_with_float = starts_with_float(&ty);
            may_change |= global.is_declaration || global.linkage == Linkage::Weak;
            if global.is_constant && !may_change {
                global.initializer = self.initializer(cursor, ty);
            }
        }
        if is_alias && global.linkage != Linkage::Weak {
            global.aliasee = self.aliasee(cursor);
        }
        let after_strings = cursor.rest().rsplit('"').next().unwrap_or_default();
        global.is_tagged = after_strings.contains(", sanitize_memtag");
        let clauses = cursor.rest().rsplit_once(", align ").filter(|it| !it.1.contains('"'));
        if let Some(Ok(align)) = clauses.map(|(_, it)| Cursor::free_form(it, 0..it.len()).number())
        {
            global.align = align;
        }
        global
    }

    /// `!{i32 0, i32 10}`.
    fn integer_list(&self, node: &'a str) -> Option<Vec<Int>> {
        let mut cursor = Cursor::free_form(node, 0..node.len());
        let mut list = Vec::new();
        while if list.is_empty() { cursor.eat_str("!{") } else { cursor.eat(b',') } {
            let width = cursor.word().strip_prefix('i')?.parse().ok();
            let width = width.filter(|bits| (1..=crate::limits::SCALAR_BITS).contains(bits))?;
            list.push(int_literal(&mut cursor, width).ok()?);
        }
        cursor.eat(b'}').then_some(list)
    }
}

/// LLVM looks through any number of structs, and then one array.
fn starts_with_float(mut ty: &Type) -> bool {
    while let (Type::Struct(_), Some((first, _))) = (ty, ty.member(0)) {
        ty = first;
    }
    let first = if let Type::Array(_, element) = ty { element } else { ty };
    matches!(first.element(), Type::Float(_))
}

/// `!{i32 8, !"PIC Level", i32 2}`.
fn integer_flag(node: &str) -> Option<(Name, u64)> {
    let (key, rest) = node.split_once('"')?.1.split_once('"')?;
    let value = rest.split_once('}')?.0.split_whitespace().last()?;
    Some((key.into(), value.parse().ok()?))
}

fn qualify(global: &mut Global, word: &str) {
    match word {
        "private" | "internal" => (global.linkage, global.is_dso_local) = (Linkage::Local, true),
        "weak" | "weak_odr" | "linkonce" | "linkonce_odr" | "common" => {
            global.linkage = Linkage::Weak
        }
        "extern_weak" => (global.linkage, global.is_declaration) = (Linkage::ExternWeak, true),
        "external" | "available_externally" => global.is_declaration = true,
        "dso_local" => global.is_dso_local = true,
        "hidden" | "protected" => global.is_dso_local |= global.linkage != Linkage::ExternWeak,
        "dllimport" => global.is_dll_import = true,
        "thread_local" => global.is_thread_local = true,
        "alias" | "ifunc" => global.is_alias = true,
        "unnamed_addr" => global.is_unnamed_addr = true,
        "constant" => global.is_constant = true,
        _ => {}
    }
}
