extends SceneTree
# What both races share. The last argument names a JSON file, which describes the work.
# Godot counts pixels with y down, and that file counts units with y up.

const UNIT: float = 16.0

var work: Dictionary = _read(OS.get_cmdline_args()[-1])
var tick: int = 0


# Adds the solid cells, on collision layer 1.
func add_terrain() -> void:
	var tile_set: TileSet = TileSet.new()
	tile_set.create_tile(0)
	# A tile with no texture has no shape either.
	tile_set.tile_set_texture(0, ImageTexture.new())
	tile_set.tile_add_shape(0, box(Vector2.ONE), Transform2D(0, Vector2.ONE * UNIT / 2))
	var map: TileMap = TileMap.new()
	map.cell_size = Vector2.ONE * UNIT
	map.tile_set = tile_set
	for cell in work.solids:
		map.set_cell(int(cell[0]), -1 - int(cell[1]), 0)
	root.add_child(map)


# Adds a body or an area on collision layer 2, whose bottom-left corner is at `corner`.
func add_box(node: CollisionObject2D, corner: Vector2, size: Vector2, mask: int) -> void:
	var shape: CollisionShape2D = CollisionShape2D.new()
	shape.shape = box(size)
	node.add_child(shape)
	node.position = (corner + size / 2) * Vector2(UNIT, -UNIT)
	node.set("collision_layer", 2)
	node.set("collision_mask", mask)
	root.add_child(node)


static func box(size: Vector2) -> RectangleShape2D:
	var shape: RectangleShape2D = RectangleShape2D.new()
	shape.extents = size * UNIT / 2
	return shape


static func _read(path: String) -> Dictionary:
	var file: File = File.new()
	if file.open(path, File.READ) != OK:
		return {}
	return parse_json(file.get_as_text())
