/* Takes a role, walks five metres and says what it sees there.
 *
 *     walk ADDRESS PIN ROLE
 */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "hearsay.h"

enum { MOST_ACTORS = 256, MOST_FRAMES = 60 * 60 };

/* Reacts to what the server sent. Returns false if the game cannot go on. */
static bool handle_updates(HearsayClient *client, const char *role) {
    size_t count = hearsay_poll(client);
    for (size_t index = 0; index < count; index++) {
        switch (hearsay_update(client, index).kind) {
        case HEARSAY_UPDATE_KIND_JOINED:
            hearsay_take(client, role);
            break;
        case HEARSAY_UPDATE_KIND_REFUSED:
        case HEARSAY_UPDATE_KIND_CLOSED:
            fprintf(stderr, "%s\n", hearsay_update_text(client, index));
            return false;
        default:
            break;
        }
    }
    return true;
}

static void describe(HearsayClient *client, const HearsayActor *own, size_t seen) {
    HearsayArrow arrows[2];
    size_t count = hearsay_arrows(client, arrows, 2);
    printf("a %s walked to (%.1f, %.1f) and sees %zu others\n",
           hearsay_kind_name(client, own->kind), own->x, own->y, seen - 1);
    for (size_t index = 0; index < count && index < 2; index++) {
        const char *what = arrows[index].place == HEARSAY_PLACE_FOOD ? "food" : "company";
        printf("it remembers %s %.0f m away\n", what, arrows[index].distance);
    }
}

static bool play(HearsayClient *client, const char *role) {
    const struct timespec frame = {.tv_nsec = 16000000};
    static HearsayActor actors[MOST_ACTORS];
    HearsayActor start = {0};
    for (int frames = 0; frames < MOST_FRAMES && handle_updates(client, role); frames++) {
        size_t seen = hearsay_actors(client, actors, MOST_ACTORS);
        for (size_t index = 0; index < seen && index < MOST_ACTORS; index++) {
            const HearsayActor *actor = &actors[index];
            if (!actor->is_own) {
                continue; /* A game would draw it here. */
            }
            if (!start.is_own) {
                start = *actor;
                hearsay_walk(client, actor->x < 100 ? 0 : 128);
            } else if (hypot(actor->x - start.x, actor->y - start.y) >= 5) {
                describe(client, actor, seen);
                return true;
            }
        }
        nanosleep(&frame, NULL);
    }
    return false;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: %s ADDRESS PIN ROLE\n", argv[0]);
        return 2;
    }
    HearsayConfig config = {.address = argv[1], .pin = argv[2]};
    HearsayClient *client = hearsay_connect(&config);
    if (!client) {
        fprintf(stderr, "%s\n", hearsay_last_error());
        return 2;
    }
    bool has_walked = play(client, argv[3]);
    hearsay_free(client);
    return has_walked ? 0 : 1;
}
