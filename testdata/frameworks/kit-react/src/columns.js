export const columns = [
  { accessorKey: "name", header: "Customer" }, // leads: cell-name
  { accessorKey: "total", header: "Sum" }, // leads: cell-total
];
