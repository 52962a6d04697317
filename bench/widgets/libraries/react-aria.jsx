import {
  Button,
  ComboBox,
  DateField,
  DateInput,
  DateSegment,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
} from "react-aria-components";
import { CITIES, keep, render } from "./kit.jsx";

render(
  <>
    <DateField onChange={(date) => keep("due")(String(date))}>
      <Label>Due</Label>
      <DateInput>{(segment) => <DateSegment segment={segment} />}</DateInput>
    </DateField>
    <ComboBox onSelectionChange={keep("city")}>
      <Label>City</Label>
      <Input />
      <Button>▼</Button>
      <Popover style={{ background: "white", border: "1px solid" }}>
        <ListBox>
          {CITIES.map((city) => (
            <ListBoxItem key={city} id={city}>
              {city}
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </ComboBox>
  </>,
);
