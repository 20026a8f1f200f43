"""The file that cpuload writes, served by node_exporter and scraped by Prometheus."""

import http.client
import json
import socket
import unittest
import urllib.parse

import rig
from cli_rig import Service, Watcher, tool


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


class Scraping(unittest.TestCase):
    def setUp(self):
        self.folder = rig.scratch(self)
        exporter, self.server = free_address(), free_address()
        (self.folder / "config.yml").write_text(json.dumps({"scrape_configs": [{
            "job_name": "node", "scrape_interval": "500ms",
            "static_configs": [{"targets": [exporter]}]}]}))
        rig.Process(self, [tool("prometheus-node-exporter"), f"--web.listen-address={exporter}",
                           "--collector.disable-defaults", "--collector.textfile",
                           f"--collector.textfile.directory={self.folder}"])
        rig.Process(self, [tool("prometheus"), f"--web.listen-address={self.server}",
                           f"--config.file={self.folder}/config.yml",
                           f"--storage.tsdb.path={self.folder}/data"])

    def query(self, expression):
        """Empty while the server is starting."""
        connection = http.client.HTTPConnection(self.server, timeout=30)
        try:
            connection.request("GET", "/api/v1/query?" + urllib.parse.urlencode({"query": expression}))
            response = connection.getresponse()
            results = json.load(response)["data"]["result"] if response.status == 200 else []
        except ConnectionError:
            results = []
        finally:
            connection.close()
        return [float(result["value"][1]) for result in results]

    def wait_for(self, expression):
        return rig.wait_until(lambda: self.query(expression), expression)

    def test_counters_stay_one_rising_series_through_a_restore_and_a_restart(self):
        service = Service(self, 'a"b\\c')
        pidfile = self.folder / "service.pid"
        pidfile.write_text(str(service.pid))
        Watcher(self, "-o", self.folder / "system.prom", interval=0.2, format="prometheus")
        Watcher(self, "--pidfile", pidfile, "--follow", "--metrics", "-o",
                self.folder / "service.prom", interval=0.1, format="prometheus")
        total = 'cpuload_cpu_seconds_total{target="process"}'
        replaced = 'cpuload_discarded_windows_total{target="process",cause="replaced"}'

        service.ask("burn 0.3")
        self.wait_for(f"{total} > 0.3")
        self.assertEqual(self.query(r'cpuload_target_info{name="a\"b\\c"}'), [1])
        image = service.dump()
        self.wait_for('cpuload_target_info{status="exited"}')
        self.assertEqual(self.query('cpuload_load_ratio{target="process"}'), [])
        service.restore(image)
        service.ask("burn 0.1")
        self.wait_for(f"{total} > 0.4")
        self.wait_for(f"{replaced} == 1")
        successor = Service(self)
        pidfile.write_text(str(successor.pid))
        self.wait_for(f'cpuload_target_info{{pid="{successor.pid}",status="ok"}}')

        self.assertEqual(self.query(replaced), [2])
        self.assertEqual(self.query(f"resets({total}[10m])"), [0])
        self.assertEqual(self.query("resets(cpuload_minor_page_faults_total[10m])"), [0])
        self.assertEqual(self.query("max_over_time(node_textfile_scrape_error[10m])"), [0])
        self.wait_for('cpuload_load_ratio{target="system"} >= 0')


if __name__ == "__main__":
    rig.main()
