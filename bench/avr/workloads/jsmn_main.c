#include <jsmn.h>

#include "../report.h"

static const char json[] =
    "{\"station\": \"north \\\"field\\\"\", \"id\": 4711, \"ok\": true, \"error\": null,\n"
    " \"readings\": [{\"t\": -3.5, \"rh\": 81}, {\"t\": 0.25, \"rh\": 77}, {\"t\": 4e0}],\n"
    " \"unit\": \"\\u00b0C\", \"limits\": {\"low\": [-40, 0], \"high\": [85, 100]}}";
static jsmntok_t tokens[48];

int main(void) {
    uint32_t sum = 0;
    for (unsigned length = sizeof json - 10; length < sizeof json; length++) {
        jsmn_parser parser;
        jsmn_init(&parser);
        int count = jsmn_parse(&parser, json, length, tokens, sizeof tokens / sizeof *tokens);
        sum += count;
        for (int i = 0; i < count; i++)
            sum += sum + tokens[i].type + tokens[i].end + tokens[i].size;
    }
    report(sum);
    return 0;
}
