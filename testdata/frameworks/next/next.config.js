// The packages are those of the workspace above.
module.exports = { turbopack: { root: require("node:path").dirname(__dirname) } };
