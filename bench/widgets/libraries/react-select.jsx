import Select from "react-select";
import { CITIES, keep, optionsOf, render } from "./kit.jsx";

const options = optionsOf(CITIES);

render(
  <>
    <Select aria-label="City" options={options} onChange={(city) => keep("city")(city?.value)} />
    <Select
      aria-label="Stops"
      isMulti
      options={options}
      onChange={(all) => keep("stops")(all.map((city) => city.value))}
    />
    <Select
      id="plain"
      aria-label="Plain"
      isSearchable={false}
      options={options}
      onChange={(city) => keep("plain")(city?.value)}
    />
  </>,
);
