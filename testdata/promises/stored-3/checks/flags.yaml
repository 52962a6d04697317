# The page has no text, so its baselines hold on any system.
name: A saved login and its baselines
url: http://sample.localhost/
storage_state: login.json
viewports: [240x240, phone]
steps:
  - action: mock
    url: sample.localhost
    body: |
      <!doctype html>
      <style>body { margin: 0 } p { height: 40px; margin: 0; background: navy }</style>
      <p id="cookie"></p><p id="stored"></p><p id="masked"></p>
      <script>
        if (document.cookie === "user=ada") cookie.style.background = "lime";
        if (localStorage.theme === "dark") stored.style.background = "black";
      </script>
  - {action: screenshot, name: flags, mask: '#masked'}
