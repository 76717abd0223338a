//! A column of dates, however a spreadsheet has written them. One cell may be ambiguous where its column is not.

use anyhow::{Result, anyhow, bail};
use jiff::civil::Date;
use surefoot::page::{fold, month_in, numbers_in};

pub fn is_date(example: &str) -> bool {
    example.len() == "2027-12-25".len() && example.parse::<Date>().is_ok()
}

/// Each cell as `YYYY-MM-DD`. A cell comes with its row's number, and an empty one stays empty.
pub fn read_column(cells: &[(usize, &str)]) -> Result<Vec<String>> {
    let mut read = Vec::new();
    for (row, cell) in cells.iter().filter(|(_, cell)| !cell.is_empty()) {
        let both = readings(cell).filter(|both| *both != [None, None]);
        read.push((row, cell, both.ok_or_else(|| anyhow!("row {row}: \"{cell}\" is no date with a four-digit year"))?));
    }
    let misfit = |order: usize| read.iter().find(|(.., both)| both[order].is_none());
    let order = match (misfit(0), misfit(1), read.iter().find(|(.., [one, other])| one != other)) {
        (Some((one, month_first, _)), Some((other, day_first, _)), _) => {
            bail!(
                "row {one} has the month first ({month_first}) and row {other} the day ({day_first}); write YYYY-MM-DD"
            )
        }
        (None, None, Some((row, cell, _))) => {
            bail!("row {row}: {cell} may have the day or the month first, and no other row tells; write YYYY-MM-DD")
        }
        (misfit, ..) => usize::from(misfit.is_some()),
    };
    let mut dates = read.iter().filter_map(|(.., both)| both[order]);
    let next = |(_, cell): &(usize, &str)| (!cell.is_empty()).then(|| dates.next()).flatten();
    Ok(cells.iter().map(next).map(|date| date.map(|date| date.to_string()).unwrap_or_default()).collect())
}

/// With the day first, and with the month first.
fn readings(cell: &str) -> Option<[Option<Date>; 2]> {
    let date = |year: i64, month: i64, day: i64| {
        let year = Some(year).filter(|year| *year >= 1000)?;
        Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
    };
    let mut numbers = numbers_in(cell);
    let month = month_in(&fold(cell));
    // A spreadsheet may add midnight.
    let time = numbers.split_off(numbers.len().min(if month.is_some() { 2 } else { 3 }));
    let is_midnight = time.iter().all(|part| *part == 0)
        || (time[0] == 12 && time[1..].iter().all(|part| *part == 0) && fold(cell).ends_with("am"));
    match (month, &numbers[..]) {
        _ if !is_midnight => None,
        (Some(month), &[one, other]) => Some([date(one.max(other), month, one.min(other)); 2]),
        (None, &[year @ 1000..=9999, month, day]) => Some([date(year, month, day); 2]),
        (None, &[one, other, year]) => Some([date(year, other, one), date(year, one, other)]),
        _ => None,
    }
}

#[test]
fn a_column_is_read_in_the_one_way_that_fits_it_all() {
    for (column, read) in [
        ("03/04/2027|25/12/2027|", "2027-04-03|2027-12-25|"),
        ("3/4/2027|12/25/2027 0:00", "2027-03-04|2027-12-25"),
        ("3 April 2027|Sat, Apr 3rd, 2027|3. März 2027|03-Apr-2027", "2027-04-03|2027-04-03|2027-03-03|2027-04-03"),
        ("2027/4/3|05.05.2027|2027-04-03T00:00:00", "2027-04-03|2027-05-05|2027-04-03"),
        ("2027-12-25|03/04/2027", "row 2: 03/04/2027 may have the day or the month first"),
        ("25/12/2027|12/25/2027", "row 2 has the month first"),
        ("25/12/27", "row 1: \"25/12/27\" is no date"),
        ("31/02/2027", "row 1: \"31/02/2027\" is no date"),
        ("25/12/2027 14:30", "row 1: \"25/12/2027 14:30\" is no date"),
        ("46381", "row 1: \"46381\" is no date"),
    ] {
        let cells: Vec<_> = (1..).zip(column.split('|')).collect();
        let outcome = read_column(&cells).map_or_else(|error| error.to_string(), |dates| dates.join("|"));
        assert!(outcome == read || (read.starts_with("row") && outcome.starts_with(read)), "{outcome}");
    }
}
