//! `surefoot open`, `observe`, `act` and `finish`: the MCP tools, one to a command. `session` keeps the browser.

mod session;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};
use surefoot::task::read_json;

use self::session::{Request, Session};
use super::mcp::{self, Answer};
use crate::options::task::name_and_value;
use crate::terminal::print_lines;

#[derive(Subcommand)]
pub enum Command {
    /// Go to an address and show the page, in a browser that stays open for observe, act and finish
    Open {
        url: String,
        /// Other sites that the task needs, such as a sign-in page
        sites: Vec<String>,
        #[command(flatten)]
        session: Session,
        /// Keep the session, in this process
        #[arg(long, hide = true)]
        serve: bool,
        #[command(flatten)]
        options: Box<mcp::Options>,
    },
    /// Show the open page as text, with a number on each control
    Observe {
        /// Only the lines that have all these words
        #[arg(long, value_name = "WORDS")]
        search: Option<String>,
        /// Which part of a long page, from 1
        #[arg(long, value_name = "N")]
        part: Option<u32>,
        /// Scroll first, for a list that loads as it scrolls
        #[arg(long, value_parser = ["down", "up"])]
        scroll: Option<String>,
        #[command(flatten)]
        session: Session,
    },
    /// Take steps on the open page, and say what came of each
    Act {
        /// A step in JSON, such as '{"click": "Save"}', or a list of them
        #[arg(required = true, value_parser = steps)]
        steps: Vec<Steps>,
        /// Show the whole page afterwards
        #[arg(long)]
        observe: bool,
        /// Repeat what may already have reached the server
        #[arg(long)]
        again: bool,
        #[command(flatten)]
        session: Session,
    },
    /// Save a picture of the open page
    Screenshot {
        /// Where to write the PNG
        file: PathBuf,
        /// Draw each control's number on it
        #[arg(long)]
        numbered: bool,
        #[command(flatten)]
        session: Session,
    },
    /// List the open tabs, or select or close one
    Tabs {
        #[arg(long, value_name = "ID")]
        select: Option<i32>,
        #[arg(long, value_name = "ID")]
        close: Option<i32>,
        #[command(flatten)]
        session: Session,
    },
    /// Check that the work on the open page is done
    Finish {
        #[command(flatten)]
        expect: Evidence,
        /// Save the steps as a macro with this goal, such as 'Buy {{item}}'
        #[arg(long)]
        goal: Option<String>,
        /// The value that one of the goal's names had
        #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "goal")]
        param: Vec<(String, String)>,
        #[command(flatten)]
        session: Session,
    },
    /// Close the browser that open started
    Close {
        #[command(flatten)]
        session: Session,
    },
}

#[serde_with::skip_serializing_none]
#[derive(Args, Serialize)]
#[group(required = true)]
pub struct Evidence {
    /// Text that the page shows
    #[arg(long)]
    text: Option<String>,
    /// A part of the address
    #[arg(long)]
    url: Option<String>,
    /// Text that the page no longer shows
    #[arg(long, value_name = "TEXT")]
    gone: Option<String>,
    /// A CSS selector that matches
    #[arg(long, value_name = "CSS")]
    selector: Option<String>,
    /// A downloaded file's name
    #[arg(long, value_name = "NAME")]
    download: Option<String>,
}

#[derive(Clone)]
pub struct Steps(Vec<Json>);

fn steps(text: &str) -> Result<Steps> {
    let json = read_json(text).map_err(|error| anyhow::anyhow!("{error}; write it like '{{\"click\": \"Save\"}}'"))?;
    Ok(Steps(if let Json::Array(steps) = json { steps } else { vec![json] }))
}

pub async fn run(command: Command) -> Result<ExitCode> {
    let (mut picture, mut options) = (None, None);
    let (session, tool, arguments) = match command {
        Command::Open { serve: true, session, options, .. } => return session.serve(*options).await,
        Command::Open { url, sites, session, options: given, .. } => {
            options = session.start(&given).await?;
            (session, "open", json!({ "url": url, "origins": sites }))
        }
        Command::Observe { search, part, scroll, session } => {
            (session, "observe", json!({ "search": search, "part": part, "scroll": scroll }))
        }
        Command::Act { steps, observe, again, session } => {
            let steps: Vec<_> = steps.into_iter().flat_map(|steps| steps.0).collect();
            (session, "act", json!({ "steps": steps, "observe": observe, "again": again }))
        }
        Command::Screenshot { file, numbered, session } => {
            picture = Some(file);
            (session, "screenshot", json!({ "numbered": numbered }))
        }
        Command::Tabs { select, close, session } => (session, "tabs", json!({ "select": select, "close": close })),
        Command::Finish { expect, goal, param, session } => {
            let params = Map::from_iter(param.into_iter().map(|(name, value)| (name, value.into())));
            (session, "finish", json!({ "expect": expect, "goal": goal, "params": params }))
        }
        Command::Close { session } => return session.close().await.map(|()| ExitCode::SUCCESS),
    };
    let show = |Answer { text, png, is_error }| {
        if let Some((file, png)) = picture.zip(png) {
            fs::write(&file, BASE64_STANDARD.decode(png)?)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        print_lines(&text).map(|()| if is_error { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    };
    session.call(&Request::Call { tool: tool.into(), arguments, options }, show).await
}
