using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>A / B. Dividing by 0 gives an infinity or NaN.</summary>
    [Task(Title = "Divide")]
    [Input(Title = "A", Type = ValueType.Float, Order = 0)]
    [Input(Title = "B", Type = ValueType.Float, Order = 1)]
    [Output(Title = "Result", Type = ValueType.Float, Order = 0)]
    public class Divide : Task
    {
        public override RuntimeTaskData createTaskData()
        {
            return new ResultData();
        }

        RuntimeValueData Result(RuntimeTaskData data)
        {
            float a = (float)Ports.Number(data.getValue("A"));
            float b = (float)Ports.Number(data.getValue("B"));
            return ResultData.Hold(data, a / b);
        }
    }
}
