export default {
  title: "Runbook",
  url: "https://runbook.example",
  baseUrl: "/",
  trailingSlash: true,
  presets: [["classic", { docs: { routeBasePath: "/" }, blog: false }]],
  scripts: [{ src: "https://docs.example/argvlens/embed.js", type: "module" }],
};
