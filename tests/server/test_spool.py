from kombu import Connection

from nident_server.spool import Transport


def test_messages_come_in_order_once_each_and_a_damaged_one_is_passed_over(tmp_path):
    options = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    (tmp_path / "0_cut.quick.msg").write_text('{"body": "eyJ')
    with Connection(transport=Transport, transport_options=options) as connection:
        quick, slow = connection.SimpleQueue("quick"), connection.SimpleQueue("slow")
        for number in range(3):
            quick.put(number)
        slow.put("other")

        assert [quick.get_nowait().payload for _ in range(3)] == [0, 1, 2]
        assert (quick.qsize(), slow.get_nowait().payload) == (0, "other")
        assert list(tmp_path.iterdir()) == []
        connection.default_channel.qos.restore_at_shutdown = False


def test_a_folder_that_was_removed_is_made_again(tmp_path):
    options = {"data_folder_in": str(tmp_path), "data_folder_out": str(tmp_path)}
    with Connection(transport=Transport, transport_options=options) as connection:
        queue = connection.SimpleQueue("quick", no_ack=True)
        tmp_path.rmdir()
        queue.put("after")
        assert queue.get_nowait().payload == "after"
