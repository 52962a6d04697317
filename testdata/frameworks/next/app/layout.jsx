import "../src/app.css";

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>
        <nav x-mark="nav">Shop</nav>
        {children}
      </body>
    </html>
  );
}
