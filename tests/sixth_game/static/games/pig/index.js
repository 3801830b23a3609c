/** @type {import("../../types.js").GameModule} */
export default {
  rule: "Roll to build a pot; a 1 loses it. Bank 30 points in five turns.",
  controls: [
    { key: "roll", label: "Roll", codes: ["KeyX"], glyph: "⚄", thumb: "left" },
    { key: "bank", label: "Bank", codes: ["KeyB"], glyph: "$", thumb: "right" },
  ],
  sounds: {},
  nameAction: (action) => action,

  createRenderer() {
    let position = { pot: 0, turns: 0 };
    return {
      show(scene) {
        position = scene.position;
        return [];
      },
      aspect: () => 2,
      locate: (_point, width, height) => ({ x: width / 2, y: height / 2, size: height }),
      draw({ context, width, height, theme }) {
        context.font = `${height / 6}px ${theme.font}`;
        context.fillStyle = theme.text;
        context.textAlign = "center";
        context.fillText(`Pot ${position.pot}, ${position.turns} turns left`, width / 2, height / 2);
        return false;
      },
    };
  },
};
