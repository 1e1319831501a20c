//! From a file's bytes to text.

use crate::diag::Diagnostic;

/// Reads a file's bytes as UTF-8, or as the UTF-16 or Latin-1 that Windows tools write.
///
/// # Errors
/// If the bytes are not text, as in an object file or LLVM bitcode.
pub fn decode(bytes: Vec<u8>) -> Result<String, Diagnostic> {
    let text = match bytes[..] {
        [b'B', b'C', 0xc0, 0xde, ..] => {
            let error = Diagnostic::error("this is LLVM bitcode, and gisel reads only text");
            return Err(error.with_help("convert it with llvm-dis"));
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&it| char::from(it)).collect()),
    };
    if text.contains('\0') {
        let error = Diagnostic::error("this is a binary file, not text");
        return Err(error.with_help("gisel reads MIR and LLVM IR as llc prints them"));
    }
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|it| it.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn reads_what_windows_writes() {
        let little = "\u{feff}%é".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(little).unwrap(), "\u{feff}%é");
        assert_eq!(decode(b"\0a\0b".to_vec()).unwrap(), "ab");
        assert_eq!(decode(b"a\xa0b".to_vec()).unwrap(), "a\u{a0}b");
    }

    #[test]
    fn refuses_binaries() {
        assert!(decode(b"\x7fELF\x02\x01\0\0".to_vec()).unwrap_err().message.contains("binary"));
        assert!(decode(b"BC\xc0\xde".to_vec()).unwrap_err().message.contains("bitcode"));
    }
}
