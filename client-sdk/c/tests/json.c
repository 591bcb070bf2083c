/* Null arguments, bad input and the JSON calls, against the server at ADDRESS with PIN. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <string.h>
#include <time.h>

#include "hearsay.h"

/* Polls until an update of this kind comes, and returns its index. */
static size_t await(HearsayClient *client, HearsayUpdateKind kind) {
    const struct timespec pause = {.tv_nsec = 5000000};
    for (int polls = 0; polls < 12000; polls++) {
        size_t count = hearsay_poll(client);
        for (size_t index = 0; index < count; index++) {
            if (hearsay_update(client, index).kind == kind) {
                return index;
            }
        }
        nanosleep(&pause, NULL);
    }
    assert(!"the update never came");
    return 0;
}

static bool failed_with(const char *cause) { return strstr(hearsay_last_error(), cause); }

int main(int argc, char **argv) {
    assert(argc == 3);
    assert(!hearsay_connect(NULL) && failed_with("config is null"));
    assert(!hearsay_connect(&(HearsayConfig){.address = argv[1], .pin = "12"}) && failed_with("64"));
    assert(!hearsay_stop(NULL) && failed_with("client is null"));
    hearsay_free(NULL);

    HearsayConfig config = {.address = argv[1], .pin = argv[2], .name = "ada"};
    HearsayClient *client = hearsay_connect(&config);
    assert(!hearsay_stop(client) && failed_with("not connected"));
    await(client, HEARSAY_UPDATE_KIND_JOINED);
    assert(strstr(hearsay_setting_json(client), "\"name\":\"meadow\""));
    assert(!hearsay_take(client, "\xff") && failed_with("UTF-8"));
    assert(!hearsay_order_json(client, "\"Fly\"") && failed_with("Fly"));
    assert(!hearsay_act(client, "fly", 0) && failed_with("no ability"));
    assert(!hearsay_update_json(client, 9999) && failed_with("no such update"));

    uint64_t order = hearsay_order_json(client, "\"Auto\"");
    size_t index = await(client, HEARSAY_UPDATE_KIND_REFUSED);
    assert(hearsay_update(client, index).id == order);
    assert(!strcmp(hearsay_update_text(client, index), "you control no actor"));

    hearsay_take(client, "scout");
    await(client, HEARSAY_UPDATE_KIND_DONE);
    assert(hearsay_actors(client, NULL, 0) > 1);
    while (!strstr(hearsay_facts_json(client), "Food")) {
        await(client, HEARSAY_UPDATE_KIND_FACTS);
    }
    hearsay_ask_json(client, "{\"Check\":\"Stop\"}");
    assert(strstr(hearsay_update_json(client, await(client, HEARSAY_UPDATE_KIND_REPLY)), "Allowed"));

    config.resume = hearsay_resume(client);
    HearsayClient *again = hearsay_connect(&config);
    hearsay_free(client);
    await(again, HEARSAY_UPDATE_KIND_JOINED);
    assert(hearsay_state(again) == HEARSAY_STATE_PLAYING && hearsay_actors(again, NULL, 0) > 1);
    hearsay_free(again);
    return 0;
}
