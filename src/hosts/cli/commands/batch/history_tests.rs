use super::*;
use surefoot::run::Outcome::{Complete, Failed, InDoubt, NotSent};
use surefoot::services::memory::Ending;
use surefoot::state::Status;
use tempfile::TempDir;

/// Ada is complete, Bo was killed and has left no folder, Cy was released, and the last line is torn.
const JOURNAL: &str = include_str!("../../../../../tests/stores/formats/batch.journal");

struct Desk {
    folder: TempDir,
    memory: Memory,
    task: String,
    files: [&'static str; 2],
    choices: Choices,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let task = r#"{"url": "https://shop.test/", "fields": {"Name": "{{name}}"}, "submit": "Invite", "expect": {"text": "OK"}}"#;
        let memory = Memory::in_folder(folder.path()).unwrap();
        Self { folder, memory, task: task.into(), files: ["task.json", "rows.csv"], choices: Choices::default() }
    }

    /// Gives the outcomes that earlier starts left. The first rows that are free then end as `endings` say.
    async fn start(&self, names: &str, endings: &[Outcome]) -> Result<Vec<Option<Outcome>>, String> {
        let row =
            |(name, number): (&str, _)| Row { number, params: [("name".into(), name.into())].into(), ..Row::default() };
        let rows: Vec<_> = names.split(' ').zip(1..).map(row).collect();
        let template = &Template::new(&self.task, Path::new(""), &Default::default()).unwrap();
        let [task_file, rows_file] = &self.files.map(|name| self.folder.path().join(name));
        let start = Start { template, rows: &rows, task_file, rows_file, choices: &self.choices, is_dry_run: false };
        let history = History::open(&self.memory, &start).await.map_err(|error| format!("{error:#}"))?;
        let pasts = history.pasts(&Vec::from_iter(&rows), &BTreeSet::new()).await.unwrap();
        for ((row, _), outcome) in rows.iter().zip(&pasts).filter(|(_, past)| past.result.is_none()).zip(endings) {
            let run = self.memory.new_run().unwrap().name();
            let (job, _) = history.claim(row, &run, None).await.unwrap().unwrap();
            let ending = Ending { outcome: *outcome, ..RowResult::never_started(Status::Error, String::new()).ending };
            self.memory.settle_run(&job, &run, &ending, false).await.unwrap();
        }
        Ok(pasts.into_iter().map(|past| Some(past.result?.outcome)).collect())
    }

    fn with_journal(name: &str) -> Self {
        let desk = Self::new();
        fs::write(desk.folder.path().join(name), JOURNAL).unwrap();
        desk
    }
}

#[tokio::test]
async fn rows_are_known_by_their_values_and_counted_whatever_the_files_are_called() {
    let mut desk = Desk::new();
    desk.start("Ada Bo Cy Di", &[Complete, InDoubt, NotSent]).await.unwrap();
    desk.files = ["copy.json", "rows (1).csv"];
    desk.task = desk.task.replace("OK", "Invited");
    let pasts = desk.start("Cy Bo Ada Ada Di", &[]).await.unwrap();
    assert_eq!(pasts, [None, Some(InDoubt), Some(Complete), None, None]);
    desk.choices.name = Some("today".into());
    assert_eq!(desk.start("Ada Bo", &[]).await.unwrap(), [None, None]);
}

#[tokio::test]
async fn only_a_row_that_may_be_an_old_one_respelt_needs_consent() {
    for (file, names, is_refused) in [
        ("rows.csv", "007 Bob Cy", false),
        ("rows.csv", "Bo Cyril", false),
        ("next.csv", "Ed Flo Gil", false),
        ("next.csv", "7", true),
        ("rows.csv", "008 Bo Cy", true),
        ("next.csv", "008 Bo Cy", true),
    ] {
        let mut desk = Desk::new();
        desk.start("007 Bo Cy", &[Complete, Failed]).await.unwrap();
        desk.files[1] = file;
        let refusal = desk.start(names, &[]).await.err();
        assert_eq!(refusal.is_some_and(|it| it.starts_with("what ran as row 1 is no longer")), is_refused, "{names}");
        desk.choices.accept_new_rows = true;
        desk.start(names, &[]).await.unwrap();
    }
}

#[tokio::test]
async fn a_changed_task_stops_until_the_user_says_what_it_is() {
    for file in ["task.json", "copy.json"] {
        let mut desk = Desk::new();
        desk.start("Ada Bo Cy", &[Complete]).await.unwrap();
        (desk.files[0], desk.task) = (file, desk.task.replace("Invite", "Send invitation"));
        assert!(desk.start("Ada Bo Cy", &[]).await.unwrap_err().starts_with("the task has changed"));
        desk.choices.accept_changed_task = true;
        assert_eq!(desk.start("Ada Bo Cy", &[Complete]).await.unwrap(), [Some(Complete), None, None]);
        desk.choices.accept_changed_task = false;
        assert_eq!(desk.start("Ada Bo Cy", &[]).await.unwrap(), [Some(Complete), Some(Complete), None]);
        desk.task = desk.task.replace("Send invitation", "Invite");
        assert!(desk.start("Ada Bo Cy", &[]).await.unwrap_err().starts_with("the task has changed"));
    }
}

#[tokio::test]
async fn a_journal_is_taken_over_once_and_left_as_it_is() {
    for name in ["rows.csv.task.journal", "old.csv.task.journal"] {
        let desk = Desk::with_journal(name);
        assert!(desk.start("Bo ADA", &[]).await.unwrap_err().starts_with("what ran as row 1"));
        let done = [Some(Complete), Some(InDoubt), None, None];
        assert_eq!(desk.start("Ada Bo Cy Di", &[]).await.unwrap(), done);
        assert_eq!(desk.start("Ada Bo Cy Di", &[]).await.unwrap(), done);
        assert_eq!(fs::read_to_string(desk.folder.path().join(name)).unwrap(), JOURNAL);
        fs::remove_file(desk.folder.path().join(name)).unwrap();
        assert_eq!(desk.start("Ada Bo Cy Di", &[]).await.unwrap(), done);
    }
}

#[tokio::test]
async fn a_journal_that_may_be_another_task_s_is_asked_about() {
    let mut desk = Desk::with_journal("rows.csv.other.journal");
    assert!(desk.start("Ada Bo", &[]).await.unwrap_err().contains("give it with --journal"));
    desk.choices.journal = Some(desk.folder.path().join("rows.csv.other.journal"));
    assert_eq!(desk.start("Ada Bo", &[]).await.unwrap(), [Some(Complete), Some(InDoubt)]);

    let mut desk = Desk::with_journal("rows.csv.task.journal");
    desk.task = desk.task.replace("shop", "staging");
    assert!(desk.start("Ada", &[]).await.unwrap_err().contains("its rows ran at another url"));
}
