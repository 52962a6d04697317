import styled from "@emotion/styled";
import Button from "@mui/material/Button";
import Chip from "@mui/material/Chip";
import Stack from "@mui/material/Stack";
import TextField from "@mui/material/TextField";
import Tooltip from "@mui/material/Tooltip";
import { createElement, memo, useState } from "react";
import { createPortal } from "react-dom";
import styles from "./settings.module.css";

const Boxed = styled.div`
  outline: 1px solid red;
`;

const Help = memo(function Help({ text }: { text: string }) {
  return <p x-mark="help" className="help">{text}</p>;
});

// React stops keeping stacks after 10,000 elements in one render.
function Large() {
  const cells = Array.from({ length: 10_100 }, (_, i) => <i key={i} />);
  return <output x-mark="after-many">{cells.length}</output>;
}

export function Settings() {
  const [tags] = useState<Array<string>>(["new", "gift"]);
  const save = () => {}; // handles: lib-save
  return (
    <aside x-mark="panel" className="panel">
      {/* grows */}
      <h3 x-mark="panel-title" className="panel__title">Settings</h3>
      <Stack x-mark="stack" direction="row">
        <Button x-mark="lib-save" onClick={save}>Save</Button>
        <Button x-mark="lib-save-2">Save</Button>
        {tags.map((tag) => <Chip x-mark="lib-chip" key={tag} label={tag} />)}
      </Stack>
      <TextField x-mark="lib-field" label="Name" helperText="As on the card" />
      <Tooltip title="More">
        <span x-mark="cloned">?</span>
      </Tooltip>
      <Boxed x-mark="styled">Boxed</Boxed>
      <Help text="Saved at once" />
      <p x-mark="utility" className="mt-4 md:flex">Spaced</p>{/* styles: utility */}
      <p x-mark="hint" className="hint">Hint</p>
      <p x-mark="quiet" className={styles.quiet}>Quiet</p>
      {createElement("kbd", { "x-mark": "factory" }, "K")}
      {createPortal(<div x-mark="portal">Saved</div>, document.body)}
      <Large />
    </aside>
  );
}
