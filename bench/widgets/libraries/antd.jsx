import { DatePicker, Select, Slider, TreeSelect } from "antd";
import { CITIES, keep, MANY, optionsOf, render, state } from "./kit.jsx";

const tree = [{ title: "Europe", value: "europe", children: CITIES.map((title) => ({ title, value: title })) }];

render(
  <>
    <Select aria-label="City" options={optionsOf(CITIES)} onChange={keep("city")} />
    <Select aria-label="Stops" mode="multiple" options={optionsOf(CITIES)} onChange={keep("stops")} />
    <Select aria-label="Item" options={optionsOf(MANY)} onChange={keep("item")} />
    <Select aria-label="Search" showSearch options={optionsOf(MANY)} onChange={keep("search")} />
    <TreeSelect aria-label="Place" treeData={tree} treeDefaultExpandAll onChange={keep("place")} />
    <DatePicker aria-label="Due" onChange={(_, text) => Object.assign(state, { due: text })} />
    <Slider ariaLabelForHandle="Level" onChange={keep("level")} />
  </>,
);
