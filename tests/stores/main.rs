//! The native stores and the commands that use them. These tests start `redis-server` and call `openssl`.

mod commands;
#[path = "../core/dice.rs"]
mod dice;
mod fuzz;
#[path = "../core/fuzz/garble.rs"]
mod garble;
mod redis;
mod redis_server;
mod sqlite;
mod suite;
mod user;

use std::sync::Barrier;
use std::thread;

use suite::Backend;

macro_rules! as_tests {
    ($($case:ident,)*) => {
        mod in_sqlite {
            $(#[tokio::test] async fn $case() { crate::suite::$case(&crate::sqlite::Folder::new()).await })*
        }
        mod in_redis {
            $(#[tokio::test] async fn $case() { crate::suite::$case(&crate::redis_server::Server::start(&[])).await })*
        }
    };
}
suite::with_cases!(as_tests);

/// They also race to be the first to open the store.
async fn eight_threads_lose_no_count(backend: &(impl Backend + Sync)) {
    let together = Barrier::new(8);
    let writer = || {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        together.wait();
        runtime.block_on(async { backend.memory().await.learn(suite::purchase()).await.unwrap() });
        together.wait();
        runtime.block_on(async { suite::count_as_one_of_eight(&backend.memory().await).await });
    };
    thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(writer))));
    assert_eq!(suite::counts(&backend.memory().await).await, (32, 8));
}
