//! A batch's rows in a Redis stream, which a consumer group hands to whichever machine asks. It only says who should try
//! a row. Whether one may run is for the record of what was sent to say.

use redis::{FromRedisValue, cmd};

use super::{RedisStore, StoreError};

/// A row whose worker has been silent for this long goes to another.
const ABANDONED_MS: u32 = 15_000;

// Each takes the stream, and the set of the rows that are in it. Both go with their last row.
const OFFER: &str = "
redis.pcall('XGROUP', 'CREATE', KEYS[1], 'workers', '0', 'MKSTREAM')
for _, row in ipairs(ARGV) do
  if redis.call('SADD', KEYS[2], row) == 1 then redis.call('XADD', KEYS[1], '*', 'row', row) end
end";
const TAKE: &str = "
if redis.call('XLEN', KEYS[1]) == 0 then return false end
local entry = redis.call('XAUTOCLAIM', KEYS[1], 'workers', ARGV[1], ARGV[2], '0', 'COUNT', 1)[2][1]
if not entry then
  local read = redis.call('XREADGROUP', 'GROUP', 'workers', ARGV[1], 'COUNT', 1, 'STREAMS', KEYS[1], '>')
  entry = read and read[1][2][1]
end
return entry and {entry[1], entry[2][2]} or {'', ''}";
const RENEW: &str = "redis.pcall('XCLAIM', KEYS[1], 'workers', ARGV[1], 0, ARGV[2], 'JUSTID')";
const FINISH: &str = "
redis.call('XACK', KEYS[1], 'workers', ARGV[1])
if redis.call('XDEL', KEYS[1], ARGV[1]) == 1 then redis.call('SREM', KEYS[2], ARGV[2]) end
if redis.call('XLEN', KEYS[1]) == 0 then redis.call('DEL', KEYS[1], KEYS[2]) end";

pub struct Queue<'a> {
    store: &'a RedisStore,
    stream: String,
    worker: String,
}

pub struct Ticket {
    id: String,
    pub row: String,
}

pub enum Turn {
    Take(Ticket),
    /// Others have all the rows that are left.
    Wait,
    Over,
}

impl<'a> Queue<'a> {
    pub fn new(store: &'a RedisStore, batch: &str, worker: String) -> Self {
        Self { store, stream: format!("surefoot:batch:{batch}"), worker }
    }

    fn run<T: FromRedisValue>(&self, script: &str, arguments: &[&str]) -> Result<T, StoreError> {
        let keys = [self.stream.clone(), format!("{}:rows", self.stream)];
        self.store.query(cmd("EVAL").arg(script).arg(keys.len()).arg(&keys).arg(arguments))
    }

    /// Adds those that are not in it.
    pub fn offer(&self, rows: &[&str]) -> Result<(), StoreError> {
        rows.chunks(1000).try_for_each(|rows| self.run(OFFER, rows))
    }

    pub fn take(&self) -> Result<Turn, StoreError> {
        Ok(match self.run::<Option<(String, String)>>(TAKE, &[&self.worker, &ABANDONED_MS.to_string()])? {
            None => Turn::Over,
            Some((id, _)) if id.is_empty() => Turn::Wait,
            Some((id, row)) => Turn::Take(Ticket { id, row }),
        })
    }

    /// Says that its worker is alive.
    pub fn renew(&self, ticket: &Ticket) -> Result<(), StoreError> {
        self.run(RENEW, &[&self.worker, &ticket.id])
    }

    pub fn finish(&self, ticket: &Ticket) -> Result<(), StoreError> {
        self.run(FINISH, &[&ticket.id, &ticket.row])
    }
}
