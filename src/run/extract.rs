//! `extract`: the rows of a table or list, scrolled through and page after page.

use super::agent::{Agent, Flow};
use super::candidates::{listed, whereabouts};
use super::driver::Driver;
use super::find::Finder;
use super::permit;
use super::settle::{is_arriving, is_busy, is_early_to_read};
use crate::browser::Gesture;
use crate::guard::risk_of;
use crate::page::{Column, Listing, NodeRef, Observation, Point, Wanted, content_height, hash, quote, scroll_offset};
use crate::state::{List, MAX_DATA_BYTES, MAX_ROWS, Paging, Run, Stop};
use crate::task::{Step, Verb};
use crate::timing::*;

/// The page that is being read. If its document is lost, so is this, and the page is read again.
#[derive(Default)]
pub struct Extractor {
    rows: Vec<Row>,
    /// When the list last moved or grew.
    moved_at: Option<u32>,
    has_left: bool,
    /// The first row of a page that is still the one before. Reading that again earns no more patience.
    stale: Option<Vec<String>>,
}

struct Row {
    columns: std::rc::Rc<[Column]>,
    cells: Vec<String>,
    /// Within all that scrolls.
    top: f32,
    height: f32,
}

impl Extractor {
    /// Gives the control that turns the page, once this one has been read. With `None` it is done, or has waited.
    pub async fn read<'p>(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        (step, key, next): (&Step, &str, Option<&str>),
        page: &'p Observation,
        finder: &mut Finder,
    ) -> Flow<Option<NodeRef<'p>>> {
        let is_read = agent.attempt.paging.as_ref().is_some_and(|paging| paging.is_read);
        if agent.wait_if(|run| !is_read && (is_arriving(run) || is_early_to_read(run, || false))).await? {
            return Ok(None);
        }
        let locator = agent.locator_of(step, Wanted::Pointable);
        let list = match locator.pick(page.listings(&locator.query, locator.within.as_deref()))[..] {
            [only] => only,
            [] if finder.seek(agent).await? => return Ok(None),
            [] if agent.attempt.paging.is_some() => {
                return Err(cut_short(agent, step, key, "the next page has no such list").into());
            }
            [] => {
                let hint = "; name a table or a list by its caption, its heading or a column".into();
                let has_unread_frame = page.root().has_unread_frame();
                return Err(Stop::NotFound {
                    target: locator.describe(),
                    hint,
                    has_unread_frame,
                    candidates: Vec::new(),
                }
                .into());
            }
            ref several => {
                let matches = listed(several.iter().map(|node| whereabouts(*node).replacen("text", "list", 1)));
                return Err(Stop::Ambiguous {
                    target: locator.describe(),
                    count: several.len(),
                    matches,
                    candidates: Vec::new(),
                }
                .into());
            }
        };
        if agent.attempt.paging.is_none() {
            permit::admit(agent, step, None, false).await?;
            let round = agent.script.in_round(0);
            agent.data.begin_table(key, round);
            agent.attempt.paging = Some(Paging::default());
        }
        if !is_read && !self.read_page(agent, (step, key), list, next.is_some()).await? {
            return Ok(None);
        }
        let control = next.and_then(|name| turner(agent, name, list));
        if let Some(risk) = control.and_then(risk_of) {
            let why = format!("its \"next\" may {}", risk.name());
            return Err(Stop::Forbidden { action: agent.describe(step), why }.into());
        }
        if control.is_none() {
            let (rows, pages) = (count(agent, key), agent.attempt.paging.as_ref().map_or(0, |it| it.pages.len()));
            let source = match next.map(|name| quote(&agent.text(name))) {
                _ if pages > 1 => format!(" from {pages} pages"),
                Some(name) => format!(" from one page, which has no {name} to press"),
                None => String::new(),
            };
            let target = agent.target_of(step);
            agent.note(
                Verb::Extract,
                target,
                format!("read {rows} row{}{source}", if rows == 1 { "" } else { "s" }),
            )?;
            agent.findings.has_read_news = true;
            agent.next_step();
        }
        Ok(control)
    }

    /// Says whether the page's rows are all in the run's data.
    async fn read_page(
        &mut self,
        agent: &mut Agent<'_, impl Driver>,
        (step, key): (&Step, &str),
        list: NodeRef<'_>,
        is_paged: bool,
    ) -> Flow<bool> {
        // A row under the pointer may show its buttons.
        let has_pointed = agent.document.previous.is_some() || !agent.trace.is_empty();
        if has_pointed && list.layer().is_none() && !std::mem::replace(&mut self.has_left, true) {
            return agent.touch(Gesture::Leave).await.map(|_| false);
        }
        let listing = Listing::of(list);
        let scroller = listing.lines.first().and_then(|line| scroller_of(line.node)).unwrap_or(list.page.root());
        let (blank_above, blank_below) = blanks(list, &listing, scroller);
        if self.rows.is_empty() && blank_above && scroll_offset(scroller) >= 1.0 {
            return scroll(agent, scroller, -scroll_offset(scroller)).await.map(|()| false);
        }
        let known = self.rows.len();
        let has_gap = !self.take(listing, scroller);
        if self.rows.len() > known {
            self.moved_at = Some(agent.now);
            if self.stale.as_ref() != Some(&self.rows[0].cells) {
                agent.attempt.since = agent.now;
            }
        }
        let room = content_height(scroller) - scroller.rect.height - scroll_offset(scroller);
        // The last row that is known stays in view, so that the next ones can be joined to it.
        let stride =
            self.rows.last().map_or(0.0, |last| (last.top - 2.0 * last.height - scroll_offset(scroller)).min(room));
        let may_have_more = blank_below || (!is_paged && content_height(scroller) > scroller.rect.height + 1.0);
        let is_too_long = self.rows.len() > MAX_ROWS;
        if may_have_more && stride >= 1.0 && !has_gap && !is_too_long && agent.has_patience() {
            self.moved_at = Some(agent.now);
            return scroll(agent, scroller, stride).await.map(|()| false);
        }
        let is_unseen = has_gap || (blank_below && room >= 1.0);
        let is_resting = self.moved_at.is_some_and(|at| agent.since(at) < APPEARING_MS) || is_busy(agent);
        if agent
            .wait_if(|run| !is_too_long && run.has_patience() && (is_unseen || (may_have_more && is_resting)))
            .await?
        {
            return Ok(false);
        }
        let is_new = self.commit(agent, step, key)?;
        match () {
            () if is_unseen => Err(cut_short(agent, step, key, "the rest were not drawn").into()),
            () if is_new => Ok(true),
            () if agent.wait_if(Run::has_patience).await? => Ok(false),
            () => Err(cut_short(agent, step, key, "its \"next\" stays, and leads to no new rows").into()),
        }
    }

    /// Adds the rows that come after those that it has. Says whether they follow on with none missing.
    fn take(&mut self, Listing { columns, lines }: Listing, scroller: NodeRef) -> bool {
        let (columns, origin): (std::rc::Rc<[Column]>, _) = (columns.into(), scroller.rect.y - scroll_offset(scroller));
        let row = |line: crate::page::Line| {
            let place = line.node.bounds().union(line.node.rect);
            Row { columns: columns.clone(), cells: line.cells, top: place.y - origin, height: place.height }
        };
        let mut drawn: Vec<Row> = lines.into_iter().map(row).collect();
        if let Some(last) = self.rows.last() {
            let texts = |row: &Row| Vec::from_iter(row.cells.iter().filter(|cell| !cell.is_empty()).cloned());
            let distance = |index: &usize| (drawn[*index].top - last.top).abs() as u32;
            // Of cards side by side that say the same, the last is meant.
            let (wanted, indices) = (texts(last), (0..drawn.len()).rev());
            let same = indices
                .filter(|index| drawn[*index].cells.iter().filter(|it| !it.is_empty()).eq(&wanted))
                .min_by_key(distance);
            let start =
                same.map_or_else(|| drawn.partition_point(|row| row.top < last.top + last.height / 2.0), |it| it + 1);
            if same.is_none()
                && start == 0
                && drawn.first().is_some_and(|first| first.top > last.top + 1.9 * last.height)
            {
                return false;
            }
            drawn.drain(..start);
        }
        self.rows.extend(drawn);
        true
    }

    /// Moves the page's rows into the run's data, unless it is a page that has been read before.
    fn commit(&mut self, run: &mut Run, step: &Step, key: &str) -> Result<bool, Stop> {
        let mut rows = std::mem::take(&mut self.rows);
        let beginning =
            |rows: &[Row]| hash(Vec::from_iter(rows.iter().map(|row| row.cells.iter().find(|it| !it.is_empty()))));
        let digest = hash(Vec::from_iter(rows.iter().map(|row| &row.cells)));
        let paging = run.attempt.paging.get_or_insert_default();
        if paging.pages.contains(&digest)
            || (rows.is_empty() && !paging.pages.is_empty() && run.attempt.since + APPEARING_MS > run.now)
        {
            self.stale = rows.into_iter().next().map(|row| row.cells);
            return Ok(false);
        }
        self.stale = None;
        let (length, began) = std::mem::replace(&mut paging.last, (rows.len(), beginning(&rows)));
        // "Load more" leaves the earlier rows where they were.
        if rows.len() > length && beginning(&rows[..length]) == began {
            rows.drain(..length);
        }
        paging.pages.push(digest);
        (paging.is_read, run.is_unsaved) = (true, true);
        for row in rows {
            if !run.data.add_row(key, &row.columns, row.cells) {
                let why = format!("a run may extract {MAX_ROWS} rows, with {} MiB of text", MAX_DATA_BYTES >> 20);
                return Err(cut_short(run, step, key, &why));
            }
        }
        Ok(true)
    }
}

fn count(run: &Run, key: &str) -> usize {
    run.data.indices(&List::Extracted(key.into()), &run.task).map_or(0, |indices| indices.len())
}

fn cut_short(run: &Run, step: &Step, key: &str, why: &str) -> Stop {
    Stop::CutShort { target: quote(&run.target_of(step)), rows: count(run, key), why: why.into() }
}

async fn scroll(agent: &mut Agent<'_, impl Driver>, scroller: NodeRef<'_>, y: f32) -> Flow {
    let now = agent.now;
    agent.traffic.input(now);
    agent.touch(Gesture::Scroll { node: scroller.id, by: Point { x: 0.0, y } }).await.map(drop)
}

fn scroller_of(row: NodeRef) -> Option<NodeRef> {
    row.ancestors().find(|up| content_height(*up) > up.rect.height + row.rect.height.max(8.0))
}

/// Whether the list keeps room, above and below what it has drawn, for rows that it has not.
fn blanks(list: NodeRef, listing: &Listing, scroller: NodeRef) -> (bool, bool) {
    let Some(row) = listing.lines.last().map(|line| line.node.rect.height.max(16.0)) else { return (false, false) };
    let is_own = list.contains(scroller) || (scroller.index > 0 && scroller.text().len() < list.text().len() + 200);
    let (whole, holder) =
        if is_own { (scroller.style.content.unwrap_or(scroller.rect), scroller) } else { (list.rect, list) };
    let (first, last) = (listing.lines[0].node, listing.lines[listing.lines.len() - 1].node);
    // Headings that stick to the top are drawn away from their place.
    let others = holder.texts().map(|text| text.rect);
    let bottom = others.map(|place| place.bottom()).fold(last.rect.bottom(), f32::max);
    (first.rect.y - whole.y > 4.0 * row, whole.bottom() - bottom > 1.5 * row)
}

/// What leads to more rows, unless it is gone or disabled. Of several, the nearest to the list is its own.
fn turner<'p>(run: &Run, name: &str, list: NodeRef<'p>) -> Option<NodeRef<'p>> {
    let found = run.locator(name, None, Wanted::Pointable).find(list.page)?;
    let is_data = |node: &NodeRef| found.is_partial && list.contains(*node) && node.lineage().any(NodeRef::is_record);
    let nodes = found.nodes.iter().copied().filter(|node| !is_data(node)).rev();
    let nearest = nodes.min_by_key(|node| (node.common_ancestor(list).size(), !is_live(*node)))?;
    is_live(nearest).then_some(nearest)
}

fn is_live(control: NodeRef) -> bool {
    let is_pressed = control.style.pointer_cursor || control.lineage().take(3).any(NodeRef::invites_click);
    is_pressed
        && !control.is_disabled()
        && !control.lineage().take(2).any(|it| it.is_marked(crate::page::Words::Disabled))
}
