//! `--driver fixture`: the real loop on a simulated page, with no browser.

use super::run_folder::RunFolder;
use surefoot::fixture::{FixtureDriver, Site};
use surefoot::run::Report;
use surefoot::state::Status;
use surefoot::task::Task;

pub const WARNING: &str =
    "This is a simulation: no browser starts, nothing is sent, and it proves nothing about the site.";

/// Virtual time passes at once, so there is no progress to show and nothing to interrupt.
pub fn simulate(site: Site, task: Task, is_dry_run: bool, folder: &RunFolder) -> Report {
    let mut driver = FixtureDriver::new(site, []);
    driver.is_dry_run = is_dry_run;
    driver.started_at = jiff::Timestamp::now().as_millisecond().try_into().unwrap_or_default();
    driver.screenshot_path = folder.screenshot().display().to_string();
    let report = driver.run(task);
    match driver.screenshot().map(|png| folder.save_screenshot(png)) {
        Some(Err(error)) => {
            Report { screenshot: None, visual: None, ..report }.cut_short(Status::ScreenshotError, format!("{error:#}"))
        }
        _ => report,
    }
}
