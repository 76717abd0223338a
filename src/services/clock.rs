//! The host's time.

pub use host::{sleep, today, unix_ms};

#[cfg(not(target_arch = "wasm32"))]
mod host {
    use std::time::UNIX_EPOCH;

    pub use tokio::time::sleep;

    pub fn unix_ms() -> u64 {
        UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }

    /// The local date, as `YYYY-MM-DD`.
    pub fn today() -> String {
        jiff::Zoned::now().date().to_string()
    }
}

#[cfg(target_arch = "wasm32")]
mod host {
    use std::time::Duration;

    use js_sys::{Function, Promise};
    use wasm_bindgen::prelude::*;
    use wasm_bindgen_futures::JsFuture;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_name = setTimeout)]
        fn set_timeout(callback: &Function, ms: f64);
    }

    pub async fn sleep(delay: Duration) {
        let _ = JsFuture::from(Promise::new(&mut |resolve, _| set_timeout(&resolve, delay.as_millis() as f64))).await;
    }

    pub fn unix_ms() -> u64 {
        js_sys::Date::now() as u64
    }

    pub fn today() -> String {
        let now = js_sys::Date::new_0();
        format!("{}-{:02}-{:02}", now.get_full_year(), now.get_month() + 1, now.get_date())
    }
}
