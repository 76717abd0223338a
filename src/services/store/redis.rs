//! The store in Redis: a hash for each kind, and one sorted set of expiry times. Redis's own expiry is not used, since
//! time is the caller's.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use redis::{Client, Cmd, Connection, ConnectionLike, ErrorKind, FromRedisValue, RedisError, RedisResult, cmd};
use serde_json::{Value, json};

use super::{Change, Place, STORE_VERSION, Store, StoreError};

const TIMEOUT: Duration = Duration::from_secs(10);
/// Redis writes its file once a second by default.
const FLUSH_MS: u32 = 3000;
const FORMAT: &str = "surefoot:format";
const EXPIRY: &str = "surefoot:expiry";
const DOCUMENTS: &str = "surefoot:documents:";

/// Its keys are the expiry set and the hashes, which the reads and the writes name by number. Redis runs a script whole.
const COMMIT: &str = "
for _, read in ipairs(cjson.decode(ARGV[1])) do
  if redis.call('HGET', KEYS[read.hash], read.key) ~= read.json then return 0 end
end
for _, write in ipairs(cjson.decode(ARGV[2])) do
  local hash, member = KEYS[write.hash], write.kind .. ':' .. write.key
  if write.json then redis.call('HSET', hash, write.key, write.json) else redis.call('HDEL', hash, write.key) end
  if write.expires then redis.call('ZADD', KEYS[1], write.expires, member) else redis.call('ZREM', KEYS[1], member) end
end
return 1";

/// Its keys are the expiry set and one kind's hash. It takes that kind's prefix in the set, and the time.
const REMOVE_EXPIRED: &str = "
for _, member in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[2])) do
  if string.sub(member, 1, #ARGV[1]) == ARGV[1] then
    redis.call('HDEL', KEYS[2], string.sub(member, #ARGV[1] + 1))
    redis.call('ZREM', KEYS[1], member)
  end
end";

pub struct RedisStore {
    client: Client,
    connection: RefCell<Option<Connection>>,
}

impl RedisStore {
    /// `redis://` or `rediss://`, then `[[USER]:PASSWORD@]HOST[:PORT][/DATABASE]`.
    pub fn open(url: &str) -> Result<Self, StoreError> {
        // Neither the address nor the parser's complaint is repeated, since a mistyped password may be in either.
        let advice = "write redis://[[USER]:PASSWORD@]HOST[:PORT][/DATABASE], with the password percent-encoded";
        let is_whole = |url: url::Url| url.fragment().is_none() && !url.query().unwrap_or_default().contains('@');
        let client = Client::open(url).ok().filter(|_| url.parse().is_ok_and(is_whole));
        let client = client.ok_or_else(|| StoreError::failed("the Redis address", advice))?;

        let store = Self { client, connection: RefCell::default() };
        let version = || store.query::<Option<u32>>(cmd("GET").arg(FORMAT));
        if version()?.is_none() {
            store.query::<()>(cmd("SETNX").arg(FORMAT).arg(STORE_VERSION))?;
        }
        if version()? == Some(STORE_VERSION) { Ok(store) } else { Err(StoreError::Newer { what: store.name() }) }
    }

    /// `HOST:PORT/DATABASE`, with no user or password.
    pub fn address(&self) -> String {
        let info = self.client.get_connection_info();
        format!("{}/{}", info.addr(), info.redis_settings().db())
    }

    fn name(&self) -> String {
        format!("Redis at {}", self.address())
    }

    /// A server may drop an idle connection during a long run. It is tried beforehand, since a write that failed may
    /// have been made, and cannot be sent again.
    pub(super) fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        let alive = self.connection.take().and_then(|mut idle| idle.check_connection().then_some(idle));
        let mut connection = alive.map_or_else(|| self.connect(), Ok).map_err(|error| self.explain(&error))?;
        let reply = command.query(&mut connection).map_err(|error| self.explain(&error))?;
        self.connection.replace(Some(connection));
        Ok(reply)
    }

    fn connect(&self) -> RedisResult<Connection> {
        let connection = self.client.get_connection_with_timeout(TIMEOUT)?;
        connection.set_read_timeout(Some(TIMEOUT))?;
        connection.set_write_timeout(Some(TIMEOUT))?;
        Ok(connection)
    }

    fn explain(&self, error: &RedisError) -> StoreError {
        let cause = if error.kind() == ErrorKind::AuthenticationFailed || error.code() == Some("NOAUTH") {
            "it needs a valid password, as in redis://:PASSWORD@HOST".into()
        } else if error.is_timeout() {
            format!("no answer in {} s", TIMEOUT.as_secs())
        } else {
            // A server repeats the arguments of a command that it does not know.
            let password = self.client.get_connection_info().redis_settings().password();
            password.into_iter().fold(error.to_string(), |text, password| text.replace(password, "…"))
        };
        StoreError::failed(&self.name(), cause)
    }

    /// A script must declare every key that it uses.
    fn script(source: &str, kinds: &[&str]) -> Cmd {
        let hashes: Vec<_> = kinds.iter().map(|kind| format!("{DOCUMENTS}{kind}")).collect();
        cmd("EVAL").arg(source).arg(1 + hashes.len()).arg(EXPIRY).arg(hashes).clone()
    }
}

/// To Lua, an absent value is `false`, as Redis's own answers have it.
fn or_false(text: Option<impl ToString>) -> Value {
    text.map_or(false.into(), |text| text.to_string().into())
}

impl Store for RedisStore {
    async fn get(&self, Place { kind, key }: &Place) -> Result<Option<String>, StoreError> {
        self.query(cmd("HGET").arg(format!("{DOCUMENTS}{kind}")).arg(key))
    }

    async fn list(&self, kind: &str) -> Result<Vec<(String, String)>, StoreError> {
        self.query(cmd("HGETALL").arg(format!("{DOCUMENTS}{kind}")))
    }

    async fn commit(&self, Change { reads, writes }: &Change) -> Result<bool, StoreError> {
        let places = reads.iter().map(|(place, _)| place).chain(writes.iter().map(|(place, _)| place));
        let kinds = Vec::from_iter(BTreeSet::from_iter(places.map(|place| place.kind)));
        let hash = |kind: &str| kinds.partition_point(|other| *other < kind) + 2;
        let reads = reads.iter().map(
            |(Place { kind, key }, json)| json!({ "hash": hash(kind), "key": key, "json": or_false(json.as_ref()) }),
        );
        let writes = writes.iter().map(|(Place { kind, key }, document)| {
            let json = or_false(document.as_ref().map(|document| &document.json));
            let expires = or_false(document.as_ref().and_then(|document| document.expires_at));
            json!({ "hash": hash(kind), "kind": kind, "key": key, "json": json, "expires": expires })
        });
        let (reads, writes) = (Value::from_iter(reads), Value::from_iter(writes));
        self.query(Self::script(COMMIT, &kinds).arg(reads.to_string()).arg(writes.to_string()))
    }

    async fn remove_expired(&self, now: u64) -> Result<(), StoreError> {
        let due: Vec<String> = self.query(cmd("ZRANGEBYSCORE").arg(EXPIRY).arg("-inf").arg(now))?;
        let mut kinds = BTreeSet::from_iter(due.iter().filter_map(|member| member.split(':').next())).into_iter();
        kinds.try_for_each(|kind| self.query(Self::script(REMOVE_EXPIRED, &[kind]).arg(format!("{kind}:")).arg(now)))
    }

    /// A server before 7.2, or with no append-only file, refuses at once.
    async fn flush(&self) {
        let _ = self.query::<redis::Value>(cmd("WAITAOF").arg(1).arg(0).arg(FLUSH_MS));
    }
}
