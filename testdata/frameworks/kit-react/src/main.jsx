import styled from "@emotion/styled";
import Box from "@mui/material/Box";
import Chip from "@mui/material/Chip";
import { createRoot } from "react-dom/client";
import { columns } from "./columns.js";
import { Button, CardTitle } from "./components/ui/card.jsx";
import { Table } from "./Table.jsx";
import "./tailwind.css";

const Badge = styled.b({ letterSpacing: 3 }); // letter-spacing: badge

function Stat({ title, mark }) {
  return <CardTitle x-mark={mark}>{title}</CardTitle>;
}

function Page({ children }) {
  return <main x-mark="layout">{children}</main>; // leads: layout
}

const count = 7;

createRoot(document.getElementById("app")).render(
  <Page>
    <CardTitle x-mark="title" className="text-sm">Total Revenue</CardTitle>{/* leads: title */}{/* text-sm: title */}
    <CardTitle x-mark="computed">{count}</CardTitle>{/* leads: computed */}
    <Stat mark="stat" title="Returns" />{/* leads: stat */}
    <Button x-mark="save"><svg width="8" height="8" />Save</Button>{/* leads: save */}
    <p x-mark="plain">Written here</p>{/* leads: plain */}
    <Table columns={columns} rows={[{ name: "Alder", total: "$1" }]} />
    <Badge x-mark="badge">New</Badge>
    <Box x-mark="box" sx={{ p: 2 }}>Roomy</Box>{/* padding: box */}
    <Chip x-mark="chip" label="Paid" />{/* leads: chip */}
    <div dangerouslySetInnerHTML={{ __html: atob("PHAgeC1tYXJrPSJpbnNlcnRlZCI+RnJvbSBhIHNlcnZlcjwvcD4=") }} />{/* ancestor: inserted */}
  </Page>,
);
