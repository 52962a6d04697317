export function Table({ columns, rows }) {
  return (
    <table>
      <thead>
        <tr>{columns.map((column) => <th key={column.accessorKey}>{column.header}</th>)}</tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.name}>{columns.map((column) => <td key={column.accessorKey} x-mark={`cell-${column.accessorKey}`}>{row[column.accessorKey]}</td>)}</tr>
        ))}
      </tbody>
    </table>
  );
}
