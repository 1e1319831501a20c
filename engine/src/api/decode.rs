//! From a file's bytes to text.

use gisel_mir::diag::Diagnostic;

/// Reads a file's bytes as UTF-8, or as UTF-16 after its byte-order mark. A byte that is neither
/// becomes U+FFFD, which a run reports unless it is in a comment.
///
/// # Errors
/// None at present.
pub fn decode(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
