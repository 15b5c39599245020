// Runs after MathJax's own files, and sets it up as JupyterLab does. Nothing here can load a file.
const { mathjax } = MathJax._.mathjax;
const { core, handlers, ui } = MathJax._;
const { tex } = MathJax._.input;
const { TEXCLASS } = core.MmlTree.MmlNode;
const adaptor = MathJax._.adaptors.liteAdaptor.liteAdaptor();
const serialiser = new core.MmlTree.SerializedMmlVisitor.SerializedMmlVisitor();
const handler = new handlers.html.HTMLHandler.HTMLHandler(adaptor);
mathjax.handlers.register(ui.safe.SafeHandler.SafeHandler(handler));

// JupyterLab 4.7 has MathJax 4, and this is MathJax 3. What the newer one adds is made up for by
// these macros, `array`, `stack` and `piecesOf`.
const macros = {
  AA: "\\unicode{xC5}",
  allowbreak: "",
  break: "\\\\",
  footnotesize: "\\small",
  iddots: "\\mathinner{\\unicode{x22F0}}",
  nobreak: "",
  oiint: "\\mathop{\\unicode{x222F}}\\nolimits",
  oiiint: "\\mathop{\\unicode{x2230}}\\nolimits",
  pmb: "\\boldsymbol", // or Word would get the letter twice
  xlongleftarrow: "\\xleftarrow",
  xlongrightarrow: "\\xrightarrow",
};
const environments = { displaymath: ["\\displaystyle", ""], math: ["", ""] };

// The columns of an array may be repeated, as in *{3}{c}, and have text between them: r@{=}l.
function array(parser, begin) {
  const position = parser.GetBrackets("array");
  const columns = new tex.TexParser.default("", {}, parser.configuration);
  parser.configuration.popParser();
  columns.string = parser.GetArgument("array");
  const before = [""];
  let plain = "";
  while (columns.GetNext()) {
    const sign = columns.GetArgument("array");
    const argument = "*@!<>pmb".includes(sign) ? columns.GetArgument("array") : "";
    if (sign === "*") {
      const repeated = columns.GetArgument("array").repeat(argument);
      columns.string = tex.ParseUtil.default.addArgs(parser, repeated, columns.string.slice(columns.i));
      columns.i = 0;
    } else if ("@!>".includes(sign)) {
      before[before.length - 1] += argument;
    } else if ("lcrpmb".includes(sign)) {
      plain += argument ? "l" : sign;
      before.push("");
    } else {
      plain += sign;
    }
  }
  const item = tex.base.BaseMethods.default.Array(parser, begin, null, null, plain || "c");
  const endEntry = item.EndEntry;
  item.EndEntry = () => {
    const text = before[item.row.length];
    if (text) item.nodes.unshift(new tex.TexParser.default(text, {}, parser.configuration).mml());
    endEntry.call(item);
  };
  return tex.ParseUtil.default.setArrayAlign(item, position);
}
new tex.SymbolMap.EnvironmentMap("columns", tex.ParseMethods.default.environment, { array: "array" }, { array });
tex.Configuration.Configuration.create("columns", { handler: { environment: ["columns"] }, priority: 4 });

// These two would hide a mistake that the report should name.
const lenient = ["noerrors", "noundefined"];
const packages = tex.AllPackages.AllPackages.filter((name) => !lenient.includes(name));
const allow = Object.fromEntries([...packages, "physics", "colorv2"].map((name) => [name, true]));
const input = new MathJax._.input.tex_ts.TeX({
  packages: [...packages, "require", "columns"],
  require: { allow, defaultAllow: false },
  macros,
  environments,
  ignoreDuplicateLabels: true,
  formatError: (_, error) => { throw error; },
});
const output = new MathJax._.output.svg_ts.SVG({
  font: new MathJax._.output.svg.fonts.tex_ts.TeXFont(),
  fontCache: "none",
});
const page = mathjax.document("", {
  InputJax: input,
  OutputJax: output,
  safeOptions: { allow: { URLs: "none", classes: "none", cssIDs: "none" } },
});

function create(kind, children, attributes = {}) {
  return input.mmlFactory.create(kind, attributes, children);
}

function linesOf(row) {
  const lines = [[]];
  for (const child of row.childNodes) {
    if (child.attributes.getExplicit("linebreak") === "newline") lines.push([]);
    else lines.at(-1).push(child);
  }
  return lines;
}

// A \\ outside any environment makes the rows of a table.
function stack(row) {
  const lines = linesOf(row);
  if (lines.length === 1) return;
  const rows = lines.filter((line) => line.length).map((l) => create("mtr", [create("mtd", l)]));
  row.setChildren([create("mtable", rows, { displaystyle: row.attributes.get("displaystyle") })]);
}

// A line of text may break before each operator. The empty operand keeps the operator's spacing.
function piecesOf(nodes) {
  const pieces = [[]];
  for (const node of nodes) {
    const isOperator = node.isKind("mo") && [TEXCLASS.BIN, TEXCLASS.REL].includes(node.texClass);
    if (isOperator && pieces.at(-1).length) pieces.push([create("mi", [])]);
    pieces.at(-1).push(node);
  }
  return pieces;
}

function draw(item, nodes) {
  item.root = create("math", nodes, item.display ? { display: "block" } : {});
  const rows = [];
  item.root.walkTree((node) => { if (node.isKind("mrow")) rows.push(node); });
  rows.forEach(stack);
  item.root.setInheritedAttributes({}, item.display, 0, false);
  const mathml = serialiser.visitTree(item.root);
  return { mathml, svg: adaptor.innerHTML(output.typeset(item, page)) };
}

function drawLine(item, nodes, longest) {
  const whole = draw(item, nodes);
  const isLong = !item.display && output.getBBox(item, page).w > longest;
  const pieces = isLong ? piecesOf(nodes).map((piece) => draw(item, piece)) : [whole];
  return { mathml: whole.mathml, pieces };
}

function attempt(item, step) {
  try {
    if (!item.problem) return step();
  } catch (error) {
    item.problem = error.message;
  }
}

// For each [TeX, is it displayed]: its lines, or its problem. `em` is in pixels, the rest in ems.
function typeset(sources, { em, ex, multlineWidth, longest }) {
  const items = sources.map(([source, display]) => new page.options.MathItem(source, input, display));
  const compile = (item) => attempt(item, () => { item.root = input.compile(item, page); });
  items.forEach(compile);
  items.filter((item) => item.inputData.recompile).forEach(compile); // an \eqref before its \label
  return items.map((item) => {
    item.setMetrics(em, em * ex, em * multlineWidth, em * multlineWidth, 1);
    const lines = attempt(item, () => {
      const [row] = item.root.childNodes;
      return (item.display ? [row.childNodes] : linesOf(row)).map((l) => drawLine(item, l, longest));
    });
    return { lines, problem: item.problem };
  });
}
