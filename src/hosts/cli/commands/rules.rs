//! `surefoot rules`

use crate::options::memory::MemoryOptions;
use crate::terminal::{print_json, print_line, print_table};
use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use surefoot::learn::{Author, Rule};

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    memory: MemoryOptions,
}

#[derive(Subcommand)]
enum Command {
    /// List the rules, by site
    List {
        /// Print them as JSON
        #[arg(long)]
        json: bool,
    },
    /// Write a rule of your own
    Add {
        /// Any address on the site
        site: String,
        /// One sentence of advice, such as "Open the cart before checking out"
        text: String,
    },
    /// Reword a rule, which makes it your own
    Edit { id: String, text: String },
    /// Delete a rule
    Delete { id: String },
}

pub async fn run(options: Options) -> Result<()> {
    let memory = options.memory.open()?;
    match options.command {
        Command::List { json: true } => print_json(&serde_json::to_string_pretty(&memory.rules().await?)?),
        Command::List { json: false } => {
            print_table(["ID", "SITE", "STANDING", "RULE"], memory.rules().await?.into_iter().map(row))
        }
        Command::Add { site, text } => print_line(&format!("Added {}", memory.add_rule(&site, &text).await?.id)),
        Command::Edit { id, text } => {
            memory.edit_rule(&id, &text).await.with_context(|| format!("cannot edit {id}"))?;
            print_line(&format!("Edited {id}"))
        }
        Command::Delete { id } => {
            ensure!(memory.delete_rule(&id).await?, "there is no rule {id}; `surefoot rules list` shows the ids");
            print_line(&format!("Deleted {id}"))
        }
    }
}

fn row(rule: Rule) -> [String; 4] {
    let standing = match (rule.author, rule.trial) {
        (Author::User, _) => "yours",
        (Author::Model, None) => "learned",
        (Author::Model, Some(_)) => "on trial",
    };
    [rule.id, rule.site, standing.into(), rule.text]
}
