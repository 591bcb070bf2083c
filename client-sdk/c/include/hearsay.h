/* The C SDK for Hearsay. Generated from the Rust source: do not edit. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a connection stands.
typedef enum {
  // The first attempt is under way.
  HEARSAY_STATE_CONNECTING,
  // The view is current and orders can be given.
  HEARSAY_STATE_PLAYING,
  // The connection was lost, and the SDK is making another.
  HEARSAY_STATE_RECONNECTING,
  // It has ended for good.
  HEARSAY_STATE_CLOSED,
} HearsayState;

// What an update is about.
typedef enum {
  // Something that only `hearsay_update_json` describes, or no such update.
  HEARSAY_UPDATE_KIND_OTHER,
  // The client is playing, for the first time or again.
  HEARSAY_UPDATE_KIND_JOINED,
  // The connection was lost, and the SDK is making another.
  HEARSAY_UPDATE_KIND_INTERRUPTED,
  // The connection has ended for good.
  HEARSAY_UPDATE_KIND_CLOSED,
  // The view starts afresh. Forget every label.
  HEARSAY_UPDATE_KIND_RESET,
  // The map and catalogue arrived or were replaced.
  HEARSAY_UPDATE_KIND_SETTING,
  // The player's actor or its steering changed.
  HEARSAY_UPDATE_KIND_SEAT,
  // The actor with the label `id` came into sight.
  HEARSAY_UPDATE_KIND_ENTERED,
  // The actor with the label `id` changed.
  HEARSAY_UPDATE_KIND_CHANGED,
  // The actor with the label `id` left sight.
  HEARSAY_UPDATE_KIND_LEFT,
  // A fact was learnt, replaced or forgotten.
  HEARSAY_UPDATE_KIND_FACTS,
  // A row for the journal.
  HEARSAY_UPDATE_KIND_EVENT,
  // The order numbered `id` was carried out.
  HEARSAY_UPDATE_KIND_DONE,
  // The order numbered `id` was refused.
  HEARSAY_UPDATE_KIND_REFUSED,
  // The order numbered `id` never reached the world.
  HEARSAY_UPDATE_KIND_NOT_APPLIED,
  // The client closed before the order numbered `id` was answered.
  HEARSAY_UPDATE_KIND_UNANSWERED,
  // The question numbered `id` got its reply.
  HEARSAY_UPDATE_KIND_REPLY,
} HearsayUpdateKind;

// What a remembered place is good for.
typedef enum {
  // There was something to eat.
  HEARSAY_PLACE_FOOD,
  // There were others of the animal's species.
  HEARSAY_PLACE_COMPANY,
} HearsayPlace;

// A player's connection to a server.
typedef struct HearsayClient HearsayClient;

// Where to connect, and as whom. The texts are copied. Leave unused ones null.
typedef struct {
  // The server's host and UDP port, such as `127.0.0.1:4433`.
  const char *address;
  // The 64 hexadecimal digits that the server prints. If null, the system's roots must
  // certify the host name.
  const char *pin;
  // The name that a guest would like.
  const char *name;
  // A join token.
  const char *token;
  // What `hearsay_resume` gave in an earlier run.
  const char *resume;
} HearsayConfig;

// One thing that a poll found.
typedef struct {
  // What it is about.
  HearsayUpdateKind kind;
  // A label, or the number of an order or a question, as `kind` says. Otherwise 0.
  uint64_t id;
} HearsayUpdate;

// A seen actor, as it should be drawn now.
typedef struct {
  // This connection's name for it.
  uint64_t label;
  // Metres east. The player's own actor is predicted.
  double x;
  // Metres south.
  double y;
  // Amounts in the order of its kind's pools in the catalogue, or -1 where there is none to see.
  int32_t pools[8];
  // An index into the catalogue's kinds.
  uint16_t kind;
  // An index into the catalogue's actions.
  uint16_t action;
  // Where it faces: 0 is east, 64 south, 128 west and 192 north.
  uint8_t heading;
  // Whether it is moving.
  bool is_moving;
  // Whether it is on the player's side.
  bool is_ally;
  // Whether the player controls it.
  bool is_own;
} HearsayActor;

// The way from the player's actor to a remembered place.
typedef struct {
  // The place, in metres east.
  double x;
  // The place, in metres south.
  double y;
  // How far it is, in metres.
  double distance;
  // What it is good for.
  HearsayPlace place;
  // Which way it is.
  uint8_t heading;
} HearsayArrow;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Starts connecting on a thread of its own, and returns at once. Returns null on bad arguments.
// Free the result with `hearsay_free`.
HearsayClient *hearsay_connect(const HearsayConfig *config);

// Leaves the game and frees the client. Null is allowed.
void hearsay_free(HearsayClient *client);

// How the connection stands, as of the latest poll.
HearsayState hearsay_state(HearsayClient *client);

// Text with which a later run can come back as this player, or null before the first join. Keep
// it as private as a password. It is lent until the next call that returns text for this client.
const char *hearsay_resume(HearsayClient *client);

// Why the latest failed call on this thread failed. A failed call returns null, 0 or false. The
// text is lent until the next failure on this thread.
const char *hearsay_last_error(void);

// Takes control of an actor in a role, or switches to another. Like every order, it returns the
// order's number, or 0 if nothing was sent.
uint64_t hearsay_take(HearsayClient *client, const char *role);

// Lets go of the actor.
uint64_t hearsay_release(HearsayClient *client);

// Walks along a heading: 0 is east, 64 south, 128 west and 192 north.
uint64_t hearsay_walk(HearsayClient *client, uint8_t heading);

// Walks to a point given in metres.
uint64_t hearsay_go_to(HearsayClient *client, double x, double y);

// Stands still.
uint64_t hearsay_stop(HearsayClient *client);

// Uses the ability of this name on the actor with this label, or with 0 on the nearest that fits.
uint64_t hearsay_act(HearsayClient *client, const char *ability, uint64_t target);

// Gives any order as JSON, such as `"Auto"` or
// `{"Custom":{"name":"chat","fields":{"text":{"Text":"hello"}}}}`.
uint64_t hearsay_order_json(HearsayClient *client, const char *json);

// Asks a question as JSON, such as `{"Check":"Stop"}`. Returns its number, or 0 if nothing was sent.
uint64_t hearsay_ask_json(HearsayClient *client,
                          const char *json);

// Applies whatever has arrived, and returns how many updates that made. It never blocks. Call it
// every frame.
size_t hearsay_poll(HearsayClient *client);

// One of the latest poll's updates.
HearsayUpdate hearsay_update(HearsayClient *client, size_t index);

// The cause of a refusal or a lost connection in words, and empty for other updates. It is lent
// until the next call that returns text for this client.
const char *hearsay_update_text(HearsayClient *client, size_t index);

// The whole of an update as JSON. It is lent until the next call that returns text for this client.
const char *hearsay_update_json(HearsayClient *client, size_t index);

// Writes up to `capacity` seen actors, and returns how many are seen in all.
size_t hearsay_actors(HearsayClient *client, HearsayActor *out, size_t capacity);

// Writes up to `capacity` arrows, one to the nearest remembered place of each category, and
// returns how many there are in all.
size_t hearsay_arrows(HearsayClient *client, HearsayArrow *out, size_t capacity);

// The tick of the latest frame.
uint64_t hearsay_tick(HearsayClient *client);

// The name of a kind, or null if there is none such. This and the texts below are lent until
// the next call that returns text for this client.
const char *hearsay_kind_name(HearsayClient *client, uint16_t kind);

// The map and the catalogue as JSON, or null before the first join.
const char *hearsay_setting_json(HearsayClient *client);

// A JSON list of what the side knows beyond its sight: remembered places, the party's board, a
// crew's trackers, open choices and the game's own notes.
const char *hearsay_facts_json(HearsayClient *client);

// A seen actor's name, side, load, effects and notes as JSON, which is `null` if it has none.
const char *hearsay_details_json(HearsayClient *client, uint64_t label);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
