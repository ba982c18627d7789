/* A player that joins a match, shoots a moving dummy, predicts the result, and is confirmed. The match is
 * standalone, so it needs no game server: the player gives the poses of the two bodies that it owns.
 *
 *     hantei key -o key
 *     hantei-server --key-file key &
 *     hantei token --key-file key --server 127.0.0.1:40000 --deployment standalone --entities 1-2 -o token
 *     predicting_client arena.hgame token
 */
#define _POSIX_C_SOURCE 200809L

#include <hantei/hantei.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SELF = 1, DUMMY = 2 };

static void check(hantei_status status) {
    if (status == HANTEI_OK) return;
    fprintf(stderr, "%s\n", hantei_last_error());
    exit(1);
}

/* Waits for the next frame, and gives its time. */
static int64_t next_frame_ns(void) {
    struct timespec time = {0, 8000000};
    nanosleep(&time, NULL);
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static void join(hantei_client* client, const char* token_path) {
    char token[HANTEI_TOKEN_SIZE];
    hantei_connection_def def;
    check(hantei_connection_def_init(&def, sizeof def));
    FILE* file = fopen(token_path, "rb");
    def.token = token;
    def.token_size = file ? fread(token, 1, sizeof token, file) : 0;
    def.timeout_ms = 20000;
    if (file) fclose(file);

    hantei_connection* connection;
    check(hantei_client_connection(client, &connection));
    check(hantei_connection_open(connection, &def, next_frame_ns()));
}

static void place(hantei_client* client, hantei_entity entity, hantei_vec3 position) {
    hantei_pose pose;
    check(hantei_pose_init(&pose, sizeof pose));
    pose.entity = entity;
    pose.position = position;
    const hantei_status status = hantei_client_pose(client, &pose);
    if (status != HANTEI_NOT_READY) check(status);
}

/* Aims at the dummy's head, as this frame draws it. */
static void shoot(hantei_client* client, uint32_t weapon) {
    hantei_scene* scene;
    const hantei_body* dummy;
    if (hantei_client_scene(client, HANTEI_NOW, &scene) != HANTEI_OK) return;
    if (hantei_scene_body(scene, DUMMY, &dummy) != HANTEI_OK) return;

    hantei_attack attack;
    check(hantei_attack_init(&attack, sizeof attack));
    attack.attacker = SELF;
    attack.weapon = weapon;
    const hantei_vec3 eye = attack.origin = (hantei_vec3){5, 1.68, 4};
    attack.direction = (hantei_vec3){dummy->eye.x - eye.x, dummy->eye.y - eye.y, dummy->eye.z - eye.z};

    /* It fails, harmlessly, until the clocks run and while the weapon cools down. */
    const hantei_verdict* prediction;
    if (hantei_client_attack(client, &attack, &prediction) != HANTEI_OK) return;
    printf("predicted: %s\n", hantei_outcome_name(prediction->outcome));
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fputs("usage: predicting_client GAME TOKEN\n", stderr);
        return 2;
    }
    hantei_game* game;
    uint32_t rifle;
    check(hantei_game_open(argv[1], &game));
    check(hantei_game_find(game, HANTEI_WEAPONS, "rifle", &rifle));

    hantei_client_def def;
    hantei_client* client;
    check(hantei_client_def_init(&def, sizeof def));
    def.game = game;
    check(hantei_client_create(&def, &client));
    join(client, argv[2]);

    bool confirmed = false, disconnected = false;
    for (int frame = 0; !confirmed && !disconnected; ++frame) {
        check(hantei_client_update(client, next_frame_ns()));
        place(client, SELF, (hantei_vec3){5, 0, 4});
        place(client, DUMMY, (hantei_vec3){0.02 * abs(frame % 400 - 200), 0, 9});
        shoot(client, rifle);

        const hantei_event* event;
        while (hantei_client_poll(client, &event) == HANTEI_OK && event) {
            if (event->type == HANTEI_EVENT_DISCONNECTED) disconnected = true;
            if (event->type != HANTEI_EVENT_VERDICT) continue;
            if (event->verdict->outcome == HANTEI_HIT && !event->verdict->differs) confirmed = true;
        }
    }
    puts(confirmed ? "confirmed: a hit, exactly as predicted" : "the connection was lost");
    hantei_client_destroy(client);
    hantei_game_destroy(game);
    return confirmed ? 0 : 1;
}
