"""The Lua that makes each step of the Redis log atomic. Leases are timed by Redis's clock alone.

weakside:games           the set of game ids
weakside:writes          a count that goes down only if Redis loses data
weakside:game:ID         a hash: the game's record and its lease
weakside:EPOCH:parts     a hash: matchup, snapshot, the first and last seq of each possession, and the pack
weakside:EPOCH:frames    a stream, by revision
weakside:EPOCH:events    a stream, by seq
weakside:EPOCH:plays     the same without ticks, which are nine tenths of its bytes

Once a game is packed, its streams hold only the corrections that came later.
"""

from weakside.service.game_log.base import LEASE_SECONDS

_SHARED = f"""
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local function game_key(id) return 'weakside:game:' .. id end
local function record(id)
  local r = redis.call('HMGET', game_key(id), 'epoch', 'owner', 'revision', 'seq', 'written',
    'heading', 'progress')
  if not r[1] then return false end
  return {{id, r[1], r[2], tonumber(r[3]), tonumber(r[4]), tostring(now - r[5]), r[6], r[7]}}
end
local function holder(id)
  local r = redis.call('HMGET', game_key(id), 'owner', 'leased', 'feed')
  return r[1] and r[1] ~= '' and math.abs(now - r[2]) <= {LEASE_SECONDS} and r[3]
end
"""

_ADD_EVENT = """
local function add_event(prefix, seq, kind, possession, body)
  redis.call('XADD', prefix .. ':events', seq, 'type', kind, 'possession', possession, 'body', body)
  if kind ~= 'tick' then
    redis.call('XADD', prefix .. ':plays', seq, 'type', kind, 'possession', possession, 'body', body)
  end
  redis.call('HSETNX', prefix .. ':parts', 'first:' .. possession, seq)
  redis.call('HSET', prefix .. ':parts', 'last:' .. possession, seq)
end
"""

GAME = _SHARED + "return record(ARGV[1])"

GAMES = (
    _SHARED
    + """
local records = {}
for _, id in ipairs(redis.call('SMEMBERS', 'weakside:games')) do records[#records + 1] = record(id) or nil end
return records
"""
)

CLAIM = (
    _SHARED
    + """
local id, feed, owner, epoch, heading, matchup, progress = unpack(ARGV)
if (holder(id) or feed) ~= feed then return false end
if redis.call('EXISTS', game_key(id)) == 0 then
  redis.call('HSET', game_key(id), 'epoch', epoch, 'revision', 0, 'seq', 0, 'written', now,
    'heading', heading, 'progress', progress)
  redis.call('HSET', 'weakside:' .. epoch .. ':parts', 'matchup', matchup)
  redis.call('SADD', 'weakside:games', id)
end
redis.call('HSET', game_key(id), 'feed', feed, 'owner', owner, 'leased', now)
return record(id)
"""
)

REDECLARE = """
local game, epoch = 'weakside:game:' .. ARGV[1], ARGV[2]
if redis.call('HGET', game, 'epoch') ~= epoch then return end
redis.call('HSET', game, 'heading', ARGV[3])
redis.call('HSET', 'weakside:' .. epoch .. ':parts', 'matchup', ARGV[4])
"""

RENEW = (
    _SHARED
    + """
if redis.call('HGET', game_key(ARGV[1]), 'owner') ~= ARGV[2] then return 0 end
redis.call('HSET', game_key(ARGV[1]), 'leased', now)
return 1
"""
)

RELEASE = """
local game = 'weakside:game:' .. ARGV[1]
if redis.call('HGET', game, 'owner') == ARGV[2] then redis.call('HSET', game, 'owner', '') end
"""

# For each append: a JSON list that describes it, its progress, frames and snapshot, then each event.
APPEND = (
    _ADD_EVENT
    + """
local clock = redis.call('TIME')
local now = string.format('%s.%06d', clock[1], clock[2])
local stored, at = {}, 1
while at <= #ARGV do
  local id, epoch, owner, revision, ended, entries = unpack(cjson.decode(ARGV[at]))
  local game, prefix = 'weakside:game:' .. id, 'weakside:' .. epoch
  local held = redis.call('HMGET', game, 'owner', 'revision', 'seq')
  local allowed, seq = held[1] == owner and tonumber(held[2]) == revision, held[3]
  allowed = allowed and (#entries == 0 or entries[1][1] == seq + 1)
  if allowed then
    redis.call('INCR', 'weakside:writes')
    redis.call('XADD', prefix .. ':frames', revision + 1, 'body', ARGV[at + 2])
    if ARGV[at + 3] ~= '' then
      redis.call('HSET', prefix .. ':parts', 'revision', revision + 1, 'snapshot', ARGV[at + 3])
    end
    for index, entry in ipairs(entries) do
      seq = entry[1]
      add_event(prefix, seq, entry[2], entry[3], ARGV[at + 3 + index])
    end
    redis.call('HSET', game, 'revision', revision + 1, 'seq', seq, 'written', now, 'leased', now,
      'progress', ARGV[at + 1], 'owner', ended and '' or owner)
  end
  stored[#stored + 1] = allowed and 1 or 0
  at = at + 4 + #entries
end
return stored
"""
)

# The game, its epoch and the last event seen, then each correction with a seq of 0.
CORRECT = (
    _ADD_EVENT
    + """
local game, prefix = 'weakside:game:' .. ARGV[1], 'weakside:' .. ARGV[2]
local held = redis.call('HMGET', game, 'epoch', 'seq', 'corrected')
if held[1] ~= ARGV[2] or tonumber(held[3] or 0) > tonumber(ARGV[3]) then return false end
local seq = tonumber(held[2])
redis.call('INCR', 'weakside:writes')
for at = 4, #ARGV do
  seq = seq + 1
  add_event(prefix, seq, 'correction', 0, (string.gsub(ARGV[at], '"seq":0', '"seq":' .. seq, 1)))
end
redis.call('HSET', game, 'seq', seq, 'corrected', seq)
return tonumber(held[2])
"""
)

# The game, its epoch, and a part's name and body.
_PART = """
local prefix = 'weakside:' .. ARGV[2]
local parts = prefix .. ':parts'
if redis.call('HGET', 'weakside:game:' .. ARGV[1], 'epoch') ~= ARGV[2] then return 0 end
-- A script that begins by deleting may go on to write in a full Redis, which packing will relieve.
redis.call('HDEL', parts, 'snapshot', 'revision')
"""

PUT = _PART + "redis.call('HSET', parts, ARGV[3], ARGV[4]) return 1"

# Then the last seq in the pack, and the names of its blocks, of which a failover may have lost some.
PUT_INDEX = (
    _PART
    + """
for at = 6, #ARGV do
  if redis.call('HEXISTS', parts, ARGV[at]) == 0 then return 0 end
end
if tonumber(redis.call('HGET', 'weakside:game:' .. ARGV[1], 'seq')) < tonumber(ARGV[5]) then return 0 end
if redis.call('HSETNX', parts, ARGV[3], ARGV[4]) == 0 then return 1 end
redis.call('UNLINK', prefix .. ':frames')
for _, stream in ipairs({prefix .. ':events', prefix .. ':plays'}) do
  local later = redis.call('XRANGE', stream, ARGV[5] + 1, '+')
  redis.call('UNLINK', stream)
  for _, entry in ipairs(later) do redis.call('XADD', stream, entry[1], unpack(entry[2])) end
end
return 1
"""
)

RENAME = """
local id, new_id = unpack(ARGV)
local game, new_game = 'weakside:game:' .. id, 'weakside:game:' .. new_id
if redis.call('EXISTS', game) == 0 or redis.call('RENAMENX', game, new_game) == 0 then return 0 end
redis.call('HSET', new_game, 'owner', '')
redis.call('SREM', 'weakside:games', id)
return redis.call('SADD', 'weakside:games', new_id)
"""

DELETE = (
    _SHARED
    + """
local id = ARGV[1]
if holder(id) then return 0 end
local epoch = redis.call('HGET', game_key(id), 'epoch')
if epoch then
  local prefix = 'weakside:' .. epoch
  redis.call('UNLINK', game_key(id), prefix .. ':parts', prefix .. ':frames',
    prefix .. ':events', prefix .. ':plays')
  redis.call('SREM', 'weakside:games', id)
end
return 1
"""
)
