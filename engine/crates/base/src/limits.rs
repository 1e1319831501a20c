//! The sizes past which input is refused. `docs/limits.md` lists them for users.

/// The most bytes that a request's input may have.
pub const INPUT_BYTES: usize = 256 << 20;
pub const INFLATED_LINK_BYTES: usize = 32 << 20;
pub const SCALAR_BITS: u32 = 1 << 16;
/// Legalizing a product or a shift takes a number of instructions that is quadratic in its width.
pub const PRODUCT_BITS: u32 = 1 << 13;
pub const LANES: u32 = 1 << 12;
/// Of a function, this many errors are told, and as many warnings.
pub const MESSAGES: usize = 20;
/// How many users of a register a combine searches, so that a pass stays linear.
pub const SEARCHED_USERS: usize = 1024;
/// The same for a tree of logic, and for the inserts in a chain that a later one overwrites.
pub const SEARCHED_OPERATIONS: usize = 256;
pub const NESTING: usize = 200;
/// A larger MIR file was printed by a tool. What no pass needs of it, such as the bodies of its IR,
/// is carried through unread.
pub const CLOSELY_READ_BYTES: usize = 256 << 10;
