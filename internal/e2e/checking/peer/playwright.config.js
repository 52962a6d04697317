export default {
  fullyParallel: true,
  reporter: "dot",
  use: {
    baseURL: process.env.APP,
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-background-networking"] },
  },
};
