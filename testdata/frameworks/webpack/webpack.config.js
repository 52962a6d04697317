const Refresh = require("@pmmmwh/react-refresh-webpack-plugin");

const options = { presets: [["@babel/preset-react", { runtime: "automatic", development: true }]], plugins: ["react-refresh/babel"] };

module.exports = {
  mode: "development",
  entry: "./src/main.jsx",
  devtool: process.env.DEVTOOL,
  module: {
    rules: [
      { test: /\.jsx$/, loader: "babel-loader", options },
      { test: /\.css$/, use: ["style-loader", "css-loader"] },
    ],
  },
  plugins: [new Refresh({ overlay: false })],
};
