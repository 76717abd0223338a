//! `--proxy`

use std::env;

use anyhow::{Context, Result, ensure};
use percent_encoding::percent_decode_str;
use surefoot::task::Credentials;
use url::Url;

const PASSWORD_VARIABLE: &str = "SUREFOOT_PROXY_PASSWORD";

pub struct Proxy {
    pub flags: [String; 2],
    pub credentials: Option<Credentials>,
}

impl Proxy {
    /// No error repeats the address, which may hold a password.
    pub fn parse(address: &str) -> Result<Self> {
        let is_known = |url: &Url| matches!(url.scheme(), "http" | "https" | "socks4" | "socks5") && url.has_host();
        let url = Url::parse(address)
            .ok()
            .filter(is_known)
            .context("write it like http://HOST:PORT or socks5://HOST:PORT")?;
        ensure!(
            url.password().is_none(),
            "other programs can read a command line; put the password in {PASSWORD_VARIABLE}"
        );
        let credentials = match percent_decode_str(url.username()).decode_utf8_lossy().into_owned() {
            user if user.is_empty() => None,
            user => {
                ensure!(url.scheme().starts_with("http"), "Chromium gives no password to a SOCKS proxy");
                let password = env::var(PASSWORD_VARIABLE)
                    .ok()
                    .with_context(|| format!("it has a user, and {PASSWORD_VARIABLE} is not set"))?;
                Some(Credentials { user, password })
            }
        };
        let server = format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPort]);
        // Chromium would go straight to this computer's own servers.
        Ok(Self { flags: [format!("--proxy-server={server}"), "--proxy-bypass-list=<-loopback>".into()], credentials })
    }
}
