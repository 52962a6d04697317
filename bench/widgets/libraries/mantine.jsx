import { MantineProvider, MultiSelect, Select, Slider } from "@mantine/core";
import "@mantine/core/styles.css";
import { CITIES, keep, MANY, render } from "./kit.jsx";

render(
  <MantineProvider>
    <Select id="city" label="City" data={CITIES} onChange={keep("city")} />
    <MultiSelect id="stops" label="Stops" data={CITIES} onChange={keep("stops")} />
    <Select id="search" label="Search" searchable limit={10} data={MANY} onChange={keep("search")} />
    <Slider thumbLabel="Level" onChange={keep("level")} />
  </MantineProvider>,
);
