// How the settings dialog explains a maze file.

/** @type {import("../../pages/play/own-file.js").FileGuide} */
export default {
  noun: "maze",
  legend: [
    ["%", "wall"],
    [".", "pellet"],
    ["o", "capsule"],
    ["P", "Pac-Man"],
    ["G", "ghost"],
    ["space", "floor"],
    ["-", "ghosts’ door, under arcade rules"],
  ],
  example: [
    "%%%%%%%%%%%%%",
    "%o....G....o%",
    "%.%%%.%.%%%.%",
    "%...%...%...%",
    "%%%.%%.%%.%%%",
    "%.....P.....%",
    "%%%%%%%%%%%%%",
  ].join("\n"),
};
