import { Calendar } from "fullcalendar";
import { expose, keep, root } from "./kit.jsx";

const calendar = new Calendar(root, {
  initialDate: "2027-04-01",
  height: 600,
  editable: true,
  events: [{ id: "review", title: "Review", start: "2027-04-06" }],
  eventClick: ({ event }) => keep("opened")(event.id),
});
calendar.render();
expose("start", () => calendar.getEventById("review")?.startStr);
