// Closures, strings, sorting and a tree, in ES5.
function insert(node, key) {
  if (!node) return { key: key };
  if (key < node.key) node.left = insert(node.left, key);
  else node.right = insert(node.right, key);
  return node;
}
function height(node) { return node ? 1 + Math.max(height(node.left), height(node.right)) : 0; }

var state = 7, root, words = [], sum = 0, i;
for (i = 0; i < 12000; i++) {
  state = state * 75 % 65537;
  root = insert(root, state);
  if (i < 1500) words.push(state.toString(36).toUpperCase());
}
for (i = 0; i < 300000; i++) sum = (sum * 3 + (i ^ i >> 3)) & 0xffff;
print(height(root), sum, words.sort().join(" ").replace(/[A-F]+\d/g, "-").length);
