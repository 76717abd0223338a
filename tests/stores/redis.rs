//! What only Redis has: a server, a password and TLS.

use std::fs;
use std::process::Command;

use surefoot::services::store::{RedisStore, StoreError};

use crate::redis_server::Server;
use crate::suite::{Backend, found, purchase};
use crate::user::{User, eventually};

#[tokio::test]
async fn eight_threads_lose_no_count() {
    crate::eight_threads_lose_no_count(&Server::start(&[])).await;
}

#[tokio::test]
async fn the_layout_keeps_its_format() {
    let server = Server::start(&[]);
    server.put("note", "a", "{}", Some(7)).await;
    assert_eq!(server.ask::<u32>("DBSIZE"), 3);
    assert_eq!(server.ask::<String>("GET surefoot:format"), "1");
    assert_eq!(server.ask::<Vec<String>>("HGETALL surefoot:documents:note"), ["a", "{}"]);
    assert_eq!(server.ask::<u64>("ZSCORE surefoot:expiry note:a"), 7);
}

#[test]
fn a_newer_store_is_refused_untouched() {
    let server = Server::start(&[]);
    server.ask::<()>("SET surefoot:format 2");
    assert!(matches!(RedisStore::open(&server.url()), Err(StoreError::Newer { .. })));
    assert_eq!((server.ask("DBSIZE"), server.ask("GET surefoot:format")), (1, 2));
}

#[tokio::test]
async fn a_killed_server_with_a_log_loses_nothing_and_is_found_again() {
    let mut server = Server::start(&["--appendonly", "yes", "--appendfsync", "always"]);
    let memory = server.memory().await;
    memory.learn(purchase()).await.unwrap();
    server.kill();
    assert!(memory.macros().await.unwrap_err().to_string().starts_with("Redis at 127.0.0.1:"));
    server.restart();
    assert_eq!(found(&memory).await, Some(purchase()));
}

#[tokio::test]
async fn a_dropped_idle_connection_goes_unnoticed() {
    let server = Server::start(&[]);
    let memory = server.memory().await;
    assert_ne!(server.ask::<u32>("CLIENT KILL TYPE normal"), 0);
    memory.learn(purchase()).await.unwrap();
    assert_eq!(found(&memory).await, Some(purchase()));
}

#[test]
fn a_kill_in_mid_write_loses_nothing_committed() {
    let server = Server::start(&[]);
    let user = User::with_memory(&server.url());
    user.imports("Kept");
    let kept = user.ids("macros");
    server.ask::<()>("CLIENT PAUSE 600000 WRITE");
    let mut import = user.starts_a_large_import();
    eventually(|| server.ask::<String>("INFO clients").contains("blocked_clients:1"));
    import.kill().unwrap();
    import.wait().unwrap();
    server.ask::<()>("CLIENT UNPAUSE");
    let after = user.ids("macros");
    assert!(after.contains(&kept[0]) && [1, 201].contains(&after.len()), "{}", after.len());
}

#[test]
fn a_password_is_used_and_never_shown() {
    let server = Server::start(&["--requirepass", "heron/gravel"]);
    let at = format!("127.0.0.1:{}", server.port);
    let user = User::with_memory(&format!("redis://:heron%2Fgravel@{at}/2"));
    user.imports("Shared");
    assert_eq!(user.ids("macros").len(), 1);

    for (url, advice) in [
        (format!("redis://{at}"), "needs a valid password"),
        (format!("redis://:heron@{at}"), "needs a valid password"),
        (format!("redis://:heron%2Fgravel@{at}/99"), "Redis at 127.0.0.1"),
        (format!("redis://:heron/gravel@{at}"), "percent-encoded"),
        (format!("redis://me:heron#gravel@{at}"), "percent-encoded"),
        (format!("redis:/:heron@{at}"), "percent-encoded"),
        (format!("valkey://:heron@{at}"), "redis:// or rediss://"),
    ] {
        let error = User::with_memory(&url).is_refused("macros list");
        assert!(error.contains(advice) && !error.contains("heron"), "{url}: {error}");
    }
}

#[test]
fn a_team_shares_macros_and_runs_but_not_files() {
    let server = Server::start(&[]);
    let (one, other) = (User::with_memory(&server.url()), User::with_memory(&server.url()));
    one.imports("Shared");
    let id = crate::commands::simulate_a_run(&one);
    assert_eq!((other.ids("macros"), other.ids("runs")), (one.ids("macros"), vec![id.clone()]));

    let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    let result = format!("{data}/surefoot/redis/127.0.0.1-{}-0/runs/{id}/result.json", server.port);
    assert!(one.path(&result).exists() && !other.path(&result).exists());
    let key = |user: &User| fs::read(user.path(&format!("{data}/surefoot/approval.key"))).unwrap();
    assert_ne!(key(&one), key(&other));
}

#[test]
fn tls_needs_a_trusted_certificate() {
    let issuer = User::with_memory("");
    issuer.write("names", "subjectAltName = IP:127.0.0.1");
    for arguments in [
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=Authority -keyout ca.key -out ca.pem",
        "req -newkey rsa:2048 -nodes -subj /CN=Redis -keyout redis.key -out redis.csr",
        "x509 -req -sha256 -in redis.csr -CA ca.pem -CAkey ca.key -set_serial 1 -extfile names -out redis.pem",
        "req -x509 -key redis.key -subj /CN=Other -out other.pem",
    ] {
        let output = Command::new("openssl").args(arguments.split(' ')).current_dir(issuer.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    let [certificate, key] = ["redis.pem", "redis.key"].map(|name| issuer.path(name).display().to_string());
    let files = ["--tls-cert-file", &certificate, "--tls-key-file", &key];
    let server = Server::start(
        &[files, ["--port", "0", "--tls-port", "PORT"], ["--tls-auth-clients", "no", "--requirepass", "heron"]]
            .concat(),
    );
    let user = User::with_memory(&format!("rediss://:heron@127.0.0.1:{}", server.port));

    user.write("ca.pem", fs::read(issuer.path("other.pem")).unwrap());
    let error = user.is_refused("macros list");
    assert!(error.contains("certificate") && !error.contains("heron"), "{error}");
    user.write("ca.pem", fs::read(issuer.path("ca.pem")).unwrap());
    user.imports("Private");
    assert_eq!(user.ids("macros").len(), 1);
}
