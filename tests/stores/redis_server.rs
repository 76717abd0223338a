//! A real `redis-server` for one test.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use surefoot::services::store::RedisStore;
use tempfile::TempDir;

use crate::suite::Backend;

pub struct Server {
    pub port: u16,
    options: Vec<String>,
    folder: TempDir,
    process: Child,
}

impl Server {
    /// In `options`, `PORT` stands for the port.
    pub fn start(options: &[&str]) -> Self {
        let (folder, options) = (TempDir::new().unwrap(), Vec::from_iter(options.iter().map(|text| text.to_string())));
        // Another test may take the port between finding it free and starting.
        let attempt = |_| {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            launch(port, &options, folder.path()).map(|process| (port, process))
        };
        let (port, process) = (0..5).find_map(attempt).expect("redis-server starts");
        Self { port, options, folder, process }
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Words are split at spaces.
    pub fn ask<T: redis::FromRedisValue>(&self, command: &str) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::Cmd::new().arg(Vec::from_iter(command.split(' '))).query(&mut connection).unwrap()
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    pub fn restart(&mut self) {
        self.process = launch(self.port, &self.options, self.folder.path()).expect("redis-server starts again");
    }
}

fn launch(port: u16, options: &[String], folder: &Path) -> Option<Child> {
    let port = port.to_string();
    let mut command = Command::new("redis-server");
    command.args(["--bind", "127.0.0.1", "--port", &port, "--save", ""]).current_dir(folder).stdout(Stdio::piped());
    command.args(options.iter().map(|option| if option == "PORT" { &port } else { option }));
    let mut process = command.spawn().expect("redis-server is installed: run `make setup`");
    let mut log = BufReader::new(process.stdout.as_mut().unwrap()).lines().map_while(Result::ok);
    if log.any(|line| line.contains("Ready to accept connections")) {
        return Some(process);
    }
    process.wait().unwrap();
    None
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Backend for Server {
    type Store = RedisStore;

    async fn open(&self) -> RedisStore {
        RedisStore::open(&self.url()).unwrap()
    }
}
