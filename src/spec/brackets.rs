//! The forms that a tag's brackets and colon take on other keyboards.

pub const SQUARE_OPENERS: [char; 6] = ['[', '［', '【', '〔', '〖', '⟦'];
pub const SQUARE_CLOSERS: [char; 6] = [']', '］', '】', '〕', '〗', '⟧'];
pub const COLONS: [char; 6] = [':', '：', '﹕', '︰', '꞉', '∶'];
/// These make no tag, though one may have been meant.
pub const OTHER_OPENERS: [char; 9] = ['<', '＜', '（', '｛', '「', '『', '〈', '《', '«'];

/// Text that is pasted from a page may hold characters that take no room.
pub fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'
    )
}
