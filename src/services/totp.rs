//! An authenticator's codes (RFC 6238).

use totp_rs::{Builder, Secret, Totp};

/// The key is not repeated.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("an authenticator's key is in base 32, such as JBSW Y3DP EHPK 3PXP, or is an otpauth:// address")]
pub struct BadKey;

pub fn code(key: &str, unix_ms: u64) -> Result<String, BadKey> {
    let totp = if key.starts_with("otpauth://") {
        Totp::from_url_unchecked(key.trim()).map_err(|_| BadKey)?
    } else {
        // Sites show it in groups, and in either case.
        let letters = key.to_uppercase().replace(|letter: char| letter.is_whitespace() || "-=".contains(letter), "");
        Builder::new().with_secret(Secret::try_from_base32(letters).map_err(|_| BadKey)?).build_noncompliant()
    };
    let is_sound = !totp.secret().as_bytes().is_empty() && totp.step() > 0 && (1..=9).contains(&totp.digits());
    is_sound.then(|| totp.generate(unix_ms / 1000).to_string()).ok_or(BadKey)
}

#[test]
fn gives_the_codes_of_the_standard() {
    const KEY: &str = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ";
    assert_eq!(code(KEY, 59_000).unwrap(), "287082");
    assert_eq!(code("gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 1_111_111_109_000).unwrap(), "081804");
    assert_eq!(code(&format!("otpauth://totp/Shop:ada?secret={KEY}&digits=8"), 59_000).unwrap(), "94287082");
    assert_eq!([code("018", 0), code(" ", 0)], [Err(BadKey), Err(BadKey)]);
}
