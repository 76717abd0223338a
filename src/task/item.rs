//! A loop's item, and the names that it gives values to.

use super::{Loop, Step, Task, Value, columns_used, placeholders};
use crate::page::{fold, label_key, quote};

/// Each column's heading and text. An item of a plain list has one column, with no heading.
pub type Row = Vec<(String, String)>;

impl Value {
    /// Text is a list as a cell or a command line writes one, with `|` between its items.
    pub fn rows(&self) -> Vec<Row> {
        let plain = |item: &str| vec![(String::new(), item.into())];
        match self {
            Self::Rows(rows) => rows.iter().map(|row| row.clone().into_iter().collect()).collect(),
            Self::List(items) => items.iter().map(|item| plain(item)).collect(),
            other => other.to_string().split('|').map(str::trim).filter(|it| !it.is_empty()).map(plain).collect(),
        }
    }
}

fn cell<'a>(row: &'a Row, column: &str) -> Result<&'a String, String> {
    let exact = row.iter().find(|(heading, _)| heading == column);
    let found = exact.or_else(|| row.iter().find(|(heading, _)| label_key(heading) == label_key(column)));
    found.map(|(_, text)| text).ok_or_else(|| format!("has no column {}{}", quote(column), headings(row)))
}

fn headings(row: &Row) -> String {
    let named: Vec<_> = row.iter().filter(|(heading, _)| !heading.is_empty()).map(|it| quote(&it.0)).collect();
    if named.is_empty() { String::new() } else { format!("; its columns are {}", named.join(", ")) }
}

// An error is the rest of a sentence that begins with the list.
impl Task {
    /// Whether the row passes the loop's `where`.
    pub fn admits(&self, each: &Loop, row: &Row) -> Result<bool, String> {
        each.filter.iter().try_fold(true, |is_admitted, (column, text)| {
            Ok(fold(cell(row, column)?) == fold(&self.render(text).to_string()) && is_admitted)
        })
    }

    /// Gives a value to each name by which the loop's steps use the item, and returns those values.
    pub fn bind_item(&mut self, each: &Loop, row: &Row) -> Result<Vec<String>, String> {
        let mut values = indexmap::IndexMap::new();
        for template in each.steps.iter().flat_map(Step::walk).flat_map(Step::templates) {
            if placeholders(template).any(|name| name == each.item) {
                let [(_, only)] = &row[..] else {
                    return Err(format!(
                        "has rows, so name a column, as in {{{{{}.COLUMN}}}}{}",
                        each.item,
                        headings(row)
                    ));
                };
                values.insert(each.item.clone(), only.clone());
            }
            for (item, column) in columns_used(template).filter(|(item, _)| *item == each.item) {
                values.insert(format!("{item}.{column}"), cell(row, column)?.clone());
            }
        }
        self.bound.extend(values.clone());
        Ok(values.into_values().collect())
    }
}
