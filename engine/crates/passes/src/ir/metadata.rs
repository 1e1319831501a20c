//! The grammar of metadata. What a node says, and which fields it may have, is not checked.

use std::ops::Range;
use std::sync::LazyLock;

use gisel_mir::limits;
use gisel_mir::text::llvm::Outline;
use gisel_mir::text::{Cursor, Parsed};
use rustc_hash::FxHashSet;

use super::{IrFile, parse};

/// The kinds of node whose operands have no labels.
const UNLABELLED: [&str; 2] = ["DIExpression", "DIArgList"];

const LABELLED: &str = "\
    DIAssignID DIBasicType DICommonBlock DICompileUnit DICompositeType DIDerivedType DIEnumerator \
    DIFile DIFixedPointType DIGenericSubrange DIGlobalVariable DIGlobalVariableExpression \
    DIImportedEntity DILabel DILexicalBlock DILexicalBlockFile DILocalVariable DILocation DIMacro \
    DIMacroFile DIModule DINamespace DIObjCProperty DIStringType DISubprogram DISubrange \
    DISubrangeType DISubroutineType DITemplateTypeParameter DITemplateValueParameter GenericDINode";

static KINDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| LABELLED.split(' ').collect());

struct Reader<'a, 'f> {
    file: &'f IrFile<'a>,
    cursor: Cursor<'a>,
}

/// `definition` is what follows the `=`.
pub fn check(file: &IrFile, definition: &Range<usize>) -> Parsed<()> {
    let mut reader = Reader { file, cursor: file.outline.cursor(definition) };
    reader.cursor.eat_word("distinct");
    if reader.cursor.peek() != b'!' {
        return reader.cursor.expected("a node such as !{}");
    }
    reader.node(0)?;
    if reader.cursor.is_done() { Ok(()) } else { reader.cursor.expected("the end of the node") }
}

impl Reader<'_, '_> {
    fn node(&mut self, depth: usize) -> Parsed<()> {
        let start = self.cursor;
        if depth >= limits::NESTING {
            return start
                .fail(format!("this node is over the limit of {} levels", limits::NESTING));
        }
        self.cursor.expect(b'!')?;
        match self.cursor.peek() {
            b'"' => self.cursor.quoted().map(drop),
            b'{' => self.list(b"{}", |it| it.member(depth)),
            b'0'..=b'9' => match self.cursor.number()? {
                number if self.file.outline.metadata.contains_key(&number) => Ok(()),
                number => start.fail(format!("the metadata !{number} is not defined")),
            },
            _ => match self.cursor.word() {
                kind if UNLABELLED.contains(&kind) => self.list(b"()", |it| it.value(depth)),
                kind if KINDS.contains(kind) => self.list(b"()", |it| it.field(depth)),
                _ => start.expected("a node such as !{}"),
            },
        }
    }

    fn list(&mut self, brackets: &[u8; 2], item: impl Fn(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.cursor.expect(brackets[0])?;
        let mut has_more = self.cursor.peek() != brackets[1];
        while has_more {
            item(self)?;
            has_more = self.cursor.eat(b',');
        }
        self.cursor.expect(brackets[1])
    }

    fn member(&mut self, depth: usize) -> Parsed<()> {
        if self.cursor.peek() == b'!' {
            return self.node(depth + 1);
        }
        if !self.cursor.eat_word("null") {
            let ty = self.file.outline.parse_type(&mut self.cursor)?;
            self.cursor = parse::initializer(self.file, self.cursor, &ty)?;
        }
        Ok(())
    }

    fn field(&mut self, depth: usize) -> Parsed<()> {
        let start = self.cursor;
        if self.cursor.word().is_empty() || !self.cursor.eat(b':') {
            return start.expected("a field such as 'line:'");
        }
        self.value(depth)
    }

    fn value(&mut self, depth: usize) -> Parsed<()> {
        match self.cursor.peek() {
            b'"' => self.cursor.quoted().map(drop),
            b'{' => self.list(b"{}", |it| it.member(depth)),
            b'!' => self.node(depth + 1),
            b'0'..=b'9' | b'A'..=b'Z' => self.words(),
            _ if Outline::is_at_type(&self.cursor) => self.member(depth),
            _ => self.words(),
        }
    }

    /// A number, a name, or flags such as `DIFlagPublic | DIFlagArtificial`.
    fn words(&mut self) -> Parsed<()> {
        while !self.cursor.word().is_empty() {
            if !self.cursor.eat(b'|') {
                return Ok(());
            }
        }
        self.cursor.expected("a value")
    }
}
