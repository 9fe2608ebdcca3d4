//! Passing over a value in JSON that is known to be sound, 32 bytes at a time.

use wide::u8x32;

/// The offset of the first comma or closing bracket that is not inside a string, a list or an
/// object.
pub fn end_of_value(bytes: &[u8]) -> Option<usize> {
    // `escaped` and `inside` have a bit for each byte. What passes the window's end is for the next
    // one.
    let (mut depth, mut escaped, mut inside) = (0_usize, 0_u64, 0_u32);
    for (index, window) in bytes.chunks(32).enumerate() {
        let window = u8x32::from(window.first_chunk().copied().unwrap_or_else(|| padded(window)));
        let those = |window: u8x32, byte: u8| window.simd_eq(u8x32::splat(byte)).to_bitmask();
        escaped >>= 32;
        let mut backslashes = u64::from(those(window, b'\\')) & !escaped;
        while backslashes != 0 {
            escaped |= 2 << backslashes.trailing_zeros();
            backslashes &= !(3 << backslashes.trailing_zeros());
        }
        // A byte is inside a string if an odd number of quotes comes before it.
        let quotes = (those(window, b'"') & !escaped as u32) ^ (inside >> 31);
        inside = [1, 2, 4, 8, 16].into_iter().fold(quotes, |odd, by| odd ^ (odd << by));
        // Square brackets and braces differ in one bit.
        let [opening, closing] =
            [b'{', b'}'].map(|brace| those(window | u8x32::splat(0x20), brace));
        let mut marks = (opening | closing | those(window, b',')) & !inside;
        while marks != 0 {
            let at = marks.trailing_zeros();
            let (opens, closes) = (opening >> at & 1, closing >> at & 1);
            if depth == 0 && opens == 0 {
                return Some(index * 32 + at as usize);
            }
            depth = depth + opens as usize - closes as usize;
            marks &= marks - 1;
        }
    }
    None
}

fn padded(rest: &[u8]) -> [u8; 32] {
    let mut window = [0; 32];
    window.get_mut(..rest.len()).into_iter().for_each(|start| start.copy_from_slice(rest));
    window
}
