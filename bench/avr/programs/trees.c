/* Linked structures, callbacks and recursion. */
#include <stddef.h>

#include "../report.h"

typedef struct Node {
    struct Node *left, *right;
    uint16_t key;
    uint8_t height;
} Node;

Node pool[90];
static Node *list;
static uint16_t total;
static uint8_t columns[7];

static uint8_t height(const Node *node) {
    return node ? node->height : 0;
}

static Node *measure(Node *node) {
    uint8_t left = height(node->left), right = height(node->right);
    node->height = (left > right ? left : right) + 1;
    return node;
}

Node *turn_left(Node *node) {
    Node *top = node->right;
    node->right = top->left;
    top->left = measure(node);
    return measure(top);
}

Node *turn_right(Node *node) {
    Node *top = node->left;
    node->left = top->right;
    top->right = measure(node);
    return measure(top);
}

Node *insert(Node *root, Node *node) {
    if (!root)
        return measure(node);
    if (node->key < root->key)
        root->left = insert(root->left, node);
    else
        root->right = insert(root->right, node);
    int lean = height(root->left) - height(root->right);
    if (lean > 1) {
        if (node->key >= root->left->key)
            root->left = turn_left(root->left);
        return turn_right(root);
    }
    if (lean < -1) {
        if (node->key < root->right->key)
            root->right = turn_right(root->right);
        return turn_left(root);
    }
    return measure(root);
}

void walk(Node *node, void (*visit)(Node *)) {
    if (!node)
        return;
    Node *right = node->right;
    walk(node->left, visit);
    visit(node);
    walk(right, visit);
}

void add_up(Node *node) {
    total = total * 3 + node->key + node->height;
}

void link_by_low_byte(Node *node) {
    Node **at = &list;
    while (*at && (uint8_t)(*at)->key < (uint8_t)node->key)
        at = &(*at)->right;
    node->right = *at;
    *at = node;
}

unsigned queens(uint8_t row) {
    if (row == sizeof columns)
        return 1;
    unsigned ways = 0;
    for (uint8_t column = 0; column < sizeof columns; column++) {
        uint8_t other = 0;
        for (; other < row; other++) {
            int8_t apart = columns[other] - column;
            if (apart == 0 || apart == row - other || apart == other - row)
                break;
        }
        if (other == row) {
            columns[row] = column;
            ways += queens(row + 1);
        }
    }
    return ways;
}

int main(void) {
    uint16_t key = 1;
    for (int round = 0; round < 3; round++) {
        Node *root = list = NULL;
        for (Node *node = pool; node < pool + sizeof pool / sizeof *pool; node++) {
            *node = (Node){.key = key = key * 77 + 1001};
            root = insert(root, node);
        }
        walk(root, add_up);
        walk(root, link_by_low_byte);
        for (Node *node = list; node; node = node->right)
            add_up(node);
    }
    report((uint32_t)queens(0) << 16 | total);
    return 0;
}
